#include "kernels/device.h"

#include <mutex>
#include <set>

#include "kernels/cuda_backend.h"

namespace warplight {
namespace {

constexpr int oldest_capability = 75;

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

std::string version_text(int version) { return concat(version / 1000, ".", version % 1000 / 10); }

}  // namespace

std::string cuda_build() {
  return concat("CUDA ", version_text(CUDART_VERSION), " for ", WARPLIGHT_CUDA_ARCHITECTURES);
}

CudaStatus cuda_status(int device) {
  CudaStatus status;
  const auto failed = [&](std::string problem, std::string cure) {
    cudaGetLastError();
    status.problem = std::move(problem);
    status.cure = std::move(cure);
    return status;
  };
  const std::string needed = "that supports CUDA " + version_text(CUDART_VERSION);

  cuda_device_count();
  // A missing driver and an old one give the same error, and only the version tells them apart.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    return failed("no NVIDIA driver is installed",
                  "with an NVIDIA card, install a driver " + needed);
  }
  status.driver = version_text(driver);

  cudaDeviceProp properties{};
  const cudaError_t result = cudaGetDeviceProperties(&properties, device);
  if (result == cudaErrorInsufficientDriver) {
    return failed("the NVIDIA driver supports only CUDA " + status.driver, "install one " + needed);
  }
  if (result == cudaErrorInvalidDevice) {
    return failed(concat("there is no device ", device),
                  concat("devices are numbered from 0, and there are ", cuda_device_count()));
  }
  if (result != cudaSuccess) {
    return failed(cudaGetErrorString(result),
                  "check that nvidia-smi lists the card and CUDA_VISIBLE_DEVICES does not hide it");
  }
  status.device = properties.name;
  status.capability = 10 * properties.major + properties.minor;
  status.memory_bytes = properties.totalGlobalMem;
  if (status.capability < oldest_capability) {
    return failed(concat(status.device, " is sm_", status.capability, ", older than sm_75"),
                  "use a GeForce GTX 16, an RTX or a later card");
  }
  return status;
}

int cuda_device_count() {
  int count = 0;
  start_once(the_driver, [&] {
    if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  });
  return count;
}

void start_device(int device) {
  start_once(device, [&] { check(cudaSetDevice(device), "starting the GPU"); });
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
  if (!status.usable()) {
    throw Error("cuda is not available: " + status.problem + "; " + status.cure, Fault::backend);
  }
  return std::make_unique<CudaBackend>(device);
}

}  // namespace warplight
