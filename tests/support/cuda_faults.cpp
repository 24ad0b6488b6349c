#include "support/cuda_faults.h"

#include <atomic>
#include <mutex>
#include <optional>

#include "support/small_card.h"
#include "support/wrapped_cuda.h"

namespace warplight {
namespace {

struct State {
  std::mutex mutex;
  std::string refused;
  int refusal = 0;
  int refused_calls = 0;
  std::optional<CudaEnd> end;
  bool has_ended = false;
} state;

std::atomic<std::size_t> fetched = 0;

int fault_of(std::string_view function) {
  const std::scoped_lock lock(state.mutex);
  if (function == state.refused) {
    ++state.refused_calls;
    return state.refusal;
  }
  if (!state.end) return 0;
  if (state.end->function.empty() || function == state.end->function)
    state.has_ended |= state.end->calls_before-- == 0;
  if (!state.has_ended) return 0;
  // A real fault stops every kernel and copy. Here they must finish, before their memory goes.
  cudaDeviceSynchronize();
  return state.end->error;
}

}  // namespace

CudaRefusal::CudaRefusal(const std::string& function, int error) {
  const std::scoped_lock lock(state.mutex);
  state.refused = function;
  state.refusal = error;
  state.refused_calls = 0;
}

CudaRefusal::~CudaRefusal() {
  const std::scoped_lock lock(state.mutex);
  state.refused.clear();
}

int CudaRefusal::refused_calls() {
  const std::scoped_lock lock(state.mutex);
  return state.refused_calls;
}

std::size_t picture_bytes_fetched() { return fetched; }

void end_cuda(const CudaEnd& end) {
  const std::scoped_lock lock(state.mutex);
  state.end = end;
}

#define MAY_FAIL_OR(name, answer, ...)                              \
  WRAPPED(name, __VA_ARGS__) {                                      \
    const int error = fault_of(#name);                              \
    return error == 0 ? (answer) : static_cast<cudaError_t>(error); \
  }
#define MAY_FAIL(name, arguments, ...) MAY_FAIL_OR(name, real_##name arguments, __VA_ARGS__)

MAY_FAIL(cudaGetLastError, (), void)
MAY_FAIL(cudaSetDevice, (device), int device)
MAY_FAIL_OR(cudaMemGetInfo, memory_of_card(free, total, real_cudaMemGetInfo), size_t* free,
            size_t* total)
MAY_FAIL(cudaFuncGetAttributes, (answer, kernel), cudaFuncAttributes* answer, const void* kernel)
MAY_FAIL(cudaPointerGetAttributes, (answer, memory), cudaPointerAttributes* answer,
         const void* memory)
MAY_FAIL_OR(cudaMalloc, allocate_on_card(memory, bytes, real_cudaMalloc), void** memory,
            size_t bytes)
MAY_FAIL_OR(cudaFree, free_on_card(memory, real_cudaFree), void* memory)
MAY_FAIL(cudaMallocHost, (memory, bytes), void** memory, size_t bytes)
MAY_FAIL(cudaFreeHost, (memory), void* memory)
MAY_FAIL(cudaHostRegister, (memory, bytes, flags), void* memory, size_t bytes, unsigned flags)
MAY_FAIL(cudaMemsetAsync, (memory, value, bytes, stream), void* memory, int value, size_t bytes,
         cudaStream_t stream)
MAY_FAIL(cudaMemcpyAsync, (to, from, bytes, kind, stream), void* to, const void* from, size_t bytes,
         cudaMemcpyKind kind, cudaStream_t stream)
MAY_FAIL(cudaMemcpy2DAsync, (to, to_pitch, from, from_pitch, width, height, kind, stream), void* to,
         size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
         cudaMemcpyKind kind, cudaStream_t stream)
MAY_FAIL_OR(cudaMemcpy2DFromArrayAsync,
            (fetched += width * height,
             real_cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, stream)),
            void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
            size_t height, cudaMemcpyKind kind, cudaStream_t stream)
MAY_FAIL(cudaStreamCreateWithFlags, (stream, flags), cudaStream_t* stream, unsigned flags)
MAY_FAIL(cudaStreamSynchronize, (stream), cudaStream_t stream)
MAY_FAIL(cudaEventCreateWithFlags, (event, flags), cudaEvent_t* event, unsigned flags)
MAY_FAIL(cudaEventRecord, (event, stream), cudaEvent_t event, cudaStream_t stream)
MAY_FAIL(cudaEventSynchronize, (event), cudaEvent_t event)
MAY_FAIL(cudaGraphicsGLRegisterImage, (resource, image, target, flags),
         cudaGraphicsResource_t* resource, GLuint image, GLenum target, unsigned flags)
MAY_FAIL(cudaGraphicsUnregisterResource, (resource), cudaGraphicsResource_t resource)
MAY_FAIL(cudaGraphicsMapResources, (count, resources, stream), int count,
         cudaGraphicsResource_t* resources, cudaStream_t stream)
MAY_FAIL(cudaGraphicsUnmapResources, (count, resources, stream), int count,
         cudaGraphicsResource_t* resources, cudaStream_t stream)
MAY_FAIL(cudaCreateSurfaceObject, (surface, over), cudaSurfaceObject_t* surface,
         const cudaResourceDesc* over)

}  // namespace warplight
