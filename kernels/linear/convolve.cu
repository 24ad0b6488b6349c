// A kernel in floats that is too large for a stencil, which is bound by arithmetic. A thread slides
// down each column of the kernel in turn, making eight results that lie one below another, so a
// warp reads and writes whole rows and never meets a bank conflict.

#include "core/ops/convolve.h"
#include "kernels/access/by_pixel.cuh"
#include "kernels/access/slide.cuh"

namespace warplight {
namespace {

constexpr int tile_columns = 2 * warp_threads;
constexpr Size convolve_tile{tile_columns, slide_length* block_threads / tile_columns};

template <class T>
__global__ void __launch_bounds__(block_threads, 3)
    convolve_kernel(const Convolve filter, const __grid_constant__ BorderedTexels<T> source,
                    const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Size reach{filter.size.width / 2, filter.size.height / 2};
  const Tile<T> input(shared_memory(), source, tile, reach);
  const int x = tile.x + threadIdx.x % tile_columns;
  const int y = tile.y + threadIdx.x / tile_columns * slide_length;

  SlideSums sums;
#pragma unroll
  for (Pixel& sum : sums) sum = sum.with_gray(filter.offset);
  for (int column = 0; column < filter.size.width; ++column) {
    const T* first = input.at(x + column - reach.width, y - reach.height);
    slide(sums, filter.weights + column * filter.size.height, filter.size.height,
          [&](int i) { return to_pixel(first[i * input.pitch]); });
  }
#pragma unroll
  for (int j = 0; j < slide_length; ++j) {
    sums[j].a = input(x, y + j).a;
    write(output, x, y + j, to_texel<T>(sums[j], true));
  }
}

}  // namespace

void launch_filter(const Convolve& filter, const KernelJob& job) {
  if (launch_tensor_stencil(filter, job) || launch_tensor_convolution(filter, job) ||
      launch_stencil(filter, job))
    return;
  Convolve on_device = filter;
  on_device.weights = job.place(filter.weights, filter.size.area());
  with_texel_type(job.input, [&]<class T>() {
    const std::size_t shared =
        Tile<T>::bytes_for(convolve_tile, {filter.size.width / 2, filter.size.height / 2});
    if (shared > job.limits.shared_bytes) return launch_direct<T>(on_device, job);
    job.in_bands([&](const Target& band) {
      const Tiling tiling(band.region(), convolve_tile);
      launch(convolve_kernel<T>, {tiling.count, block_threads, shared}, job.stream, on_device,
             BorderedTexels<T>{job.input, filter.border}, band, tiling);
    });
  });
}

}  // namespace warplight
