// Dilation and erosion in registers, at a cost that grows with the element's radius. Small elements
// are bound by memory, and the rest by comparisons.

#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/rank/spread.cuh"

namespace warplight {
namespace {

constexpr int spreading_rows = 32;

template <bool Largest, class T>
__global__ void __launch_bounds__(block_threads)
    spreading_kernel(const __grid_constant__ Outline outline,
                     const __grid_constant__ BorderedTexels<T> source,
                     const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int margin = (warp_texels<T> - tile.width) / 2;
  const Tile<T> input(shared_memory(), source, tile, {margin, outline.reach.height});
  const int x = tile.x - margin + threadIdx.x % warp_threads * run_texels<T>;

#pragma unroll 1
  for (int y = tile.y + threadIdx.x / warp_threads;
       y < min(tile.bottom(), output.region().bottom()); y += block_threads / warp_threads) {
    const PackedRun<T> result = spread_row<Largest>(outline, input.at(x, y), input.pitch);
    if (x >= tile.x && x < tile.right()) {
      write(output, x, y, result);
    }
  }
}

template <bool Largest, class T>
bool launch_for(const Morphology& filter, const KernelJob& job) {
  const Outline outline = outline_of(filter);
  const int margin = round_up(outline.reach.width, run_texels<T>);
  const Size tile{warp_texels<T> - 2 * margin, spreading_rows};
  // Even with most of a warp on the halo, this beats the levels.
  if (tile.width < warp_texels<T> / 4) return false;
  const std::size_t shared = Tile<T>::bytes_for(tile, {margin, outline.reach.height});
  if (shared > job.limits.shared_bytes) return false;
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), tile);
    launch(spreading_kernel<Largest, T>, {tiling.count, block_threads, shared}, job.stream, outline,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
  return true;
}

}  // namespace

bool launch_spreading(const Morphology& filter, const KernelJob& job) {
  bool launched = false;
  with_texel_type(job.input, [&]<class T>() {
    launched =
        filter.largest ? launch_for<true, T>(filter, job) : launch_for<false, T>(filter, job);
  });
  return launched;
}

}  // namespace warplight
