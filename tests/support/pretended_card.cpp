#include "support/pretended_card.h"

#include <algorithm>
#include <mutex>

#include "support/small_card.h"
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
  if (!card.capability) {
    const cudaError_t status = real_cudaGetDeviceProperties(properties, device);
    if (SmallCard::imposed() != nullptr) properties->totalGlobalMem = SmallCard::memory_bytes;
    return status;
  }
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

}  // namespace warplight
