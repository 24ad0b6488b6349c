#include "core/error.h"
#include "kernels/device.h"

namespace warplight {

std::string cuda_build() { return {}; }

CudaStatus cuda_status(int /*device*/) {
  CudaStatus status;
  status.problem = "this build has no CUDA kernels";
  status.cure =
      "install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads and build again";
  return status;
}

int cuda_device_count() { return 0; }

std::shared_ptr<void> pin_in_place(std::byte* /*memory*/, std::size_t /*bytes*/) { return nullptr; }

bool is_pinned(const Rows& /*rows*/) { return false; }

std::unique_ptr<Backend> make_cuda_backend(int device) {
  const CudaStatus status = cuda_status(device);
  throw Error("cuda is not available: " + status.problem + "; " + status.cure, Fault::backend);
}

}  // namespace warplight
