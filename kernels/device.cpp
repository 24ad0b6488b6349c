#include "kernels/device.h"

#include "kernels/cuda_backend.h"

namespace warplight {
namespace {

constexpr int oldest_capability = 75;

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
  if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  return count;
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
