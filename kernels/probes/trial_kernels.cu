#include "kernels/probes/trial_kernels.h"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

__global__ void nothing_kernel() {}

/// Bound by its count of accesses: a thread takes one pixel, a byte at a time.
__global__ void byte_padding_kernel(const std::byte* rgb, std::byte* rgba, std::size_t pixels) {
  const std::size_t pixel = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (pixel >= pixels) return;
  for (int channel = 0; channel < 3; ++channel)
    rgba[4 * pixel + channel] = rgb[3 * pixel + channel];
  rgba[4 * pixel + 3] = std::byte{0xFF};
}

/// A block reads its pixels as whole words, and sorts them out in shared memory. A thread has only
/// one word in flight, so it waits on latency.
__global__ void shared_padding_kernel(const std::uint32_t* rgb, uchar4* rgba, std::size_t pixels) {
  constexpr int block_words = block_threads * 3 / 4;
  __shared__ std::uint32_t words[block_words];
  const std::size_t word = std::size_t{blockIdx.x} * block_words + threadIdx.x;
  if (threadIdx.x < block_words && 4 * word < 3 * pixels) words[threadIdx.x] = rgb[word];
  __syncthreads();
  const std::size_t pixel = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  const auto* own = reinterpret_cast<const unsigned char*>(words) + 3 * threadIdx.x;
  if (pixel < pixels) rgba[pixel] = {own[0], own[1], own[2], 0xFF};
}

LaunchShape a_thread_each(std::size_t pixels) {
  return {static_cast<unsigned>(divide_up<std::size_t>(pixels, block_threads))};
}

}  // namespace

void launch_nothing(cudaStream_t stream) { launch(nothing_kernel, {1}, stream); }

void launch_byte_padding(const std::byte* rgb, std::byte* rgba, std::size_t pixels,
                         cudaStream_t stream) {
  launch(byte_padding_kernel, a_thread_each(pixels), stream, rgb, rgba, pixels);
}

void launch_shared_padding(const std::byte* rgb, std::byte* rgba, std::size_t pixels,
                           cudaStream_t stream) {
  launch(shared_padding_kernel, a_thread_each(pixels), stream,
         reinterpret_cast<const std::uint32_t*>(rgb), reinterpret_cast<uchar4*>(rgba), pixels);
}

}  // namespace warplight
