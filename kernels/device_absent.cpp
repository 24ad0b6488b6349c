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

std::unique_ptr<Backend> make_cuda_backend(int device) {
  const CudaStatus status = cuda_status(device);
  throw Error("cuda is not available: " + status.problem + "; " + status.cure, Fault::backend);
}

}  // namespace warplight
