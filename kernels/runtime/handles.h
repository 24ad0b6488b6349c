#pragma once

#include <memory>

#include "core/image/pool.h"
#include "kernels/runtime/check.h"

// One owner for each kind of CUDA handle.
namespace warplight {

template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle* handle) const {
    Destroy(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Destroyer<cudaEventDestroy>>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

inline Event make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Event(event);
}

inline Buffer allocate_device_memory(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory(concat("the GPU has no room for ", megabytes_text(bytes), " more"));
  }
  check(status, "allocating GPU memory");
  return {static_cast<std::byte*>(memory), Destroyer<cudaFree>{}};
}

inline Buffer allocate_pinned_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pinning " + megabytes_text(bytes));
  return {static_cast<std::byte*>(memory), Destroyer<cudaFreeHost>{}};
}

}  // namespace warplight
