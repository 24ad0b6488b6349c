// Copies between another program's layout and the kernels' own. It touches nothing but the samples,
// one at a time, so it is bound by the number of its accesses. A warp's lie side by side in a row,
// and a thread has those of several rows in flight.

#include <cuda_fp16.h>

#include "kernels/runtime/borrowing.h"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int thread_rows = 4;
constexpr int tile_width = 128;
constexpr Size repack_tile{tile_width, thread_rows* block_threads / tile_width};

template <class From, class To, int Channels>
__global__ void __launch_bounds__(block_threads)
    repack_kernel(const __grid_constant__ Repacking work, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x % tile_width;
  const int top = tile.y + threadIdx.x / tile_width * thread_rows;
  if (x >= work.size.width || top >= work.size.height) return;
  const int rows = min(thread_rows, work.size.height - top);
  From samples[thread_rows][Channels];
#pragma unroll
  for (int i = 0; i < thread_rows * Channels; ++i) {
    samples[i / Channels][i % Channels] =
        work.from.at<From>(x, top + min(i / Channels, rows - 1), i % Channels);
  }
#pragma unroll
  for (int i = 0; i < thread_rows * Channels; ++i) {
    if (i / Channels < rows)
      work.to.at<To>(x, top + i / Channels, i % Channels) = samples[i / Channels][i % Channels];
  }
}

}  // namespace

void repack_on_device(const Repacking& work, CUstream_st* stream) {
  const Tiling tiling(Rect::of(work.size), repack_tile);
  with_sample_types<__half>(work, [&]<class From, class To>() {
    const std::array kernels = {repack_kernel<From, To, 1>, repack_kernel<From, To, 2>,
                                repack_kernel<From, To, 3>, repack_kernel<From, To, 4>};
    launch(kernels.at(work.channels - 1), {tiling.count}, stream, work, tiling);
  });
}

}  // namespace warplight
