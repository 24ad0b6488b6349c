#include "support/pretended_card.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>

#include "support/wrapped_cuda.h"

namespace warplight {
namespace {

struct State {
  std::mutex mutex;
  PretendedCard card;
} state;

PretendedCard pretended() {
  const std::scoped_lock lock(state.mutex);
  return state.card;
}

}  // namespace

Pretence::Pretence(const PretendedCard& card) {
  const std::scoped_lock lock(state.mutex);
  state.card = card;
}

Pretence::~Pretence() {
  const std::scoped_lock lock(state.mutex);
  state.card = {};
}

WRAPPED(cudaDriverGetVersion, int* version) {
  const cudaError_t status = real_cudaDriverGetVersion(version);
  *version = pretended().driver.value_or(*version);
  return status;
}

WRAPPED(cudaGetDeviceProperties, cudaDeviceProp* properties, int device) {
  const PretendedCard card = pretended();
  if (card.driver && *card.driver / 1000 < CUDART_VERSION / 1000)
    return cudaErrorInsufficientDriver;
  if (!card.capability) return real_cudaGetDeviceProperties(properties, device);
  *properties = {};
  std::ranges::copy("A pretended card", properties->name);
  properties->major = *card.capability / 10;
  properties->minor = *card.capability % 10;
  return cudaSuccess;
}

WRAPPED(cudaGLGetDevices, unsigned* count, int* devices, unsigned most, cudaGLDeviceList list) {
  return pretended().draws_the_display ? real_cudaGLGetDevices(count, devices, most, list)
                                       : cudaErrorNoDevice;
}

// Kernels ask for no more than this, so a launch that needs more does fail.
WRAPPED(cudaDeviceGetAttribute, int* value, cudaDeviceAttr which, int device) {
  const cudaError_t status = real_cudaDeviceGetAttribute(value, which, device);
  const char* kilobytes = std::getenv("WARPLIGHT_SHARED_KB");
  if (which == cudaDevAttrMaxSharedMemoryPerBlockOptin && kilobytes != nullptr)
    *value = std::min(*value, std::stoi(kilobytes) << 10);
  return status;
}

}  // namespace warplight
