#include "kernels/runtime/borrowing.h"

#include "kernels/runtime/cuda_backend.h"
#include "kernels/user/driver.h"

namespace warplight {
namespace {

struct ContextCalls {
  decltype(cuCtxGetCurrent)* get = nullptr;
  decltype(cuCtxSetCurrent)* set = nullptr;
};

/// Null without a driver.
ContextCalls context_calls() try {
  return {WL_FUNCTION_OF(cuda_driver(), cuCtxGetCurrent),
          WL_FUNCTION_OF(cuda_driver(), cuCtxSetCurrent)};
} catch (const Error&) {
  return {};
}

void enter_device(int device) {
  if (cudaSetDevice(device) == cudaSuccess) return;
  cudaGetLastError();
  make_cuda_backend(device);  // It throws the reason, with its cure.
}

}  // namespace

std::shared_ptr<void> keep_context() {
  // The runtime's own way back, choosing the device again, would make a context where none was.
  static const ContextCalls calls = context_calls();
  if (calls.get == nullptr) return nullptr;
  CUcontext context = nullptr;
  calls.get(&context);
  return {context, calls.set};
}

int current_device() {
  int device = 0;
  if (cudaGetDevice(&device) != cudaSuccess) cudaGetLastError();
  return device;
}

std::uint64_t enter_stream(int device, CUstream_st* stream) {
  enter_device(device);
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "asking about the stream");
  if (capture != cudaStreamCaptureStatusNone)
    throw Error(
        "a chain cannot be captured in a CUDA graph, because later calls reuse its working memory; "
        "call it outside the capture");
  unsigned long long identity = 0;
  check(cudaStreamGetId(stream, &identity), "asking about the stream");
  return identity;
}

void check_on_device(const void* address, int device, std::string_view what) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "looking at memory");
  if (attributes.type == cudaMemoryTypeManaged ||
      (attributes.type == cudaMemoryTypeDevice && attributes.device == device))
    return;
  throw Error(concat(what, " is said to be on CUDA device ", device, ", but it is ",
                     attributes.type == cudaMemoryTypeDevice
                         ? concat("on device ", attributes.device)
                         : "in host memory"));
}

std::unique_ptr<Backend> make_cuda_backend_on(int device, CUstream_st* stream) {
  if (!cuda_status(device).usable()) return make_cuda_backend(device);
  auto backend = std::make_unique<CudaBackend>(device, stream);
  backend->set_timed(false);
  return backend;
}

bool suits_kernels(const Rows& rows) {
  constexpr std::ptrdiff_t vector_bytes = 16;
  return rows.window.width % column_alignment == 0 && rows.pitch % vector_bytes == 0 &&
         rows.pitch <= std::numeric_limits<int>::max() &&
         reinterpret_cast<std::uintptr_t>(rows.data) % vector_bytes == 0;
}

void order_streams(int device, CUstream_st* earlier, CUstream_st* later) {
  enter_device(device);
  const Event passed = make_event(cudaEventDisableTiming);
  check(cudaEventRecord(passed.get(), earlier), "ordering streams");
  check(cudaStreamWaitEvent(later, passed.get()), "ordering streams");
}

void wait_for_stream(int device, CUstream_st* stream) {
  enter_device(device);
  check(cudaStreamSynchronize(stream), "running kernels");
}

void wait_for_device(int device) {
  enter_device(device);
  check(cudaDeviceSynchronize(), "running kernels");
}

}  // namespace warplight
