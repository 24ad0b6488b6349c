#include "kernels/runtime/borrowing.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/diagnosis.h"

namespace warplight {

std::shared_ptr<void> keep_context() { return nullptr; }

int current_device() { return 0; }

std::uint64_t enter_stream(int device, CUstream_st* /*stream*/) {
  throw unavailable(cuda_status(device));
}

void order_streams(int device, CUstream_st* /*earlier*/, CUstream_st* later) {
  enter_stream(device, later);
}
void wait_for_stream(int device, CUstream_st* stream) { enter_stream(device, stream); }
void wait_for_device(int device) { enter_stream(device, nullptr); }

std::unique_ptr<Backend> make_cuda_backend_on(int device, CUstream_st* /*stream*/) {
  return make_cuda_backend(device);
}

// Nothing can call these without a stream.
void check_on_device(const void* /*address*/, int /*device*/, std::string_view /*what*/) {}
bool suits_kernels(const Rows& /*rows*/) { return false; }
void repack_on_device(const Repacking& /*work*/, CUstream_st* /*stream*/) {}

}  // namespace warplight
