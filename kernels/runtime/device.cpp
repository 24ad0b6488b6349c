#include "kernels/runtime/device.h"

#include <map>
#include <mutex>
#include <set>

#include "kernels/runtime/cuda_backend.h"
#include "kernels/runtime/diagnosis.h"

namespace warplight {
namespace {

/// Like the driver and the contexts that it is about, this belongs to the whole process.
struct Startup {
  std::mutex mutex;
  std::set<int> started;
  double ms = 0;
} startup;

constexpr int the_driver = -1;

/// Counts the time of `work` towards start-up, the first time that it is done for `what`.
void start_once(int what, const std::function<void()>& work) {
  const std::scoped_lock lock(startup.mutex);
  const double start = now_ms();
  work();
  if (startup.started.insert(what).second) startup.ms += now_ms() - start;
}

/// By device. They too are the whole process's, which cannot make such a context again.
struct FatalErrors {
  std::mutex mutex;
  std::map<int, std::string> messages;
  std::function<void(int)> tell;
} fatal_errors;

/// Those of which driver_types.h says that the process must be restarted. They are numbers because
/// not every toolkit names them all.
bool is_fatal(cudaError_t status) {
  constexpr std::array fatal = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  return std::ranges::count(fatal, static_cast<int>(status)) > 0;
}

/// Other errors end a context only sometimes: "unknown error" may follow a suspend, or only mean
/// that a texture is another GPU's. If a harmless call gives the same answer, it has ended.
bool lasts(cudaError_t status) {
  std::size_t free = 0;
  std::size_t total = 0;
  return status != cudaErrorMemoryAllocation && cudaMemGetInfo(&free, &total) == status;
}

[[noreturn]] void fail(cudaError_t status, std::string_view doing, int device, bool has_ended) {
  const std::string message = concat("CUDA failed while ", doing, ": ", cudaGetErrorString(status),
                                     " (error ", static_cast<int>(status), ")");
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  if (has_ended) {
    const std::scoped_lock lock(fatal_errors.mutex);
    const bool is_first = fatal_errors.messages.try_emplace(device, message).second;
    if (is_first && fatal_errors.tell) fatal_errors.tell(device);
  }
  throw Error(message, Blame::backend);
}

}  // namespace

void throw_cuda_error(cudaError_t status, std::string_view doing) {
  int device = 0;
  cudaGetDevice(&device);
  fail(status, doing, device, is_fatal(status) || lasts(status));
}

void set_device(int device, std::string_view doing) {
  if (const cudaError_t status = cudaSetDevice(device))
    fail(status, doing, device, is_fatal(status));
}

void on_fatal_cuda_error(const std::function<void(int)>& tell) {
  const std::scoped_lock lock(fatal_errors.mutex);
  fatal_errors.tell = tell;
}

std::string cuda_build() {
  return concat("CUDA ", cuda_version_text(CUDART_VERSION), " for ", WARPLIGHT_CUDA_ARCHITECTURES);
}

CudaStatus cuda_status(int device) {
  CudaFacts facts{.toolkit = CUDART_VERSION, .device = device, .device_count = cuda_device_count()};
  // A missing driver and an old one give the same error, and only the version tells them apart.
  cudaDriverGetVersion(&facts.driver);
  cudaDeviceProp properties{};
  if (const cudaError_t result = cudaGetDeviceProperties(&properties, device)) {
    facts.failure = cudaGetErrorString(result);
    cudaGetLastError();
  }
  facts.name = properties.name;
  facts.capability = 10 * properties.major + properties.minor;
  facts.memory_bytes = properties.totalGlobalMem;
  facts.cache_bytes = properties.l2CacheSize;
  const std::scoped_lock lock(fatal_errors.mutex);
  if (fatal_errors.messages.contains(device)) facts.fatal_error = fatal_errors.messages.at(device);
  return diagnose(facts);
}

double cuda_instructions_per_ms(int device) {
  const CudaStatus status = cuda_status(device);
  if (!status.usable()) return 0;
  const double lanes = status.capability <= 80 ? 64 : 128;
  return lanes * device_attribute(cudaDevAttrMultiProcessorCount, device) *
         device_attribute(cudaDevAttrClockRate, device);
}

int cuda_device_count() {
  int count = 0;
  start_once(the_driver, [&] {
    if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  });
  return count;
}

void start_device(int device) {
  start_once(device, [&] { set_device(device, "starting the GPU"); });
}

double cuda_startup_ms() {
  const std::scoped_lock lock(startup.mutex);
  return startup.ms;
}

std::shared_ptr<void> pin_in_place(std::byte* memory, std::size_t bytes) {
  if (cudaHostRegister(memory, bytes, cudaHostRegisterPortable) == cudaSuccess) {
    return {memory, cudaHostUnregister};
  }
  cudaGetLastError();
  return nullptr;
}

std::unique_ptr<Backend> make_cuda_backend(int device) {
  const CudaStatus status = cuda_status(device);
  if (!status.usable()) throw unavailable(status);
  return std::make_unique<CudaBackend>(device);
}

}  // namespace warplight
