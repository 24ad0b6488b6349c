#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

// Kernels that only the profiler's trials run.
namespace warplight {

void launch_nothing(cudaStream_t stream);

// Two of the usual first attempts at padding a run of 8-bit RGB pixels.
void launch_byte_padding(const std::byte* rgb, std::byte* rgba, std::size_t pixels,
                         cudaStream_t stream);
/// `rgb` must be readable up to a whole word.
void launch_shared_padding(const std::byte* rgb, std::byte* rgba, std::size_t pixels,
                           cudaStream_t stream);

}  // namespace warplight
