#include "core/error.h"
#include "kernels/runtime/device.h"
#include "render/interop.h"

namespace warplight {

InteropStatus probe_interop() {
  const CudaStatus cuda = cuda_status();
  return {0, cuda.problem, cuda.cure};
}

std::unique_ptr<SharedTexture> share_with_cuda(const Texture& /*texture*/) {
  throw Error(cuda_status().problem, Blame::backend);
}

}  // namespace warplight
