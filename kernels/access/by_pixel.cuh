#pragma once

#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"

// Kernels that run a filter's own `at`, one result at a time. A warp lies along a row, so its
// accesses are coalesced, and each thread does a few rows to spread the cost of the tile's halo.
namespace warplight {

constexpr Size by_pixel_tile{2 * warp_threads, 16};

/// This thread's pixels of the tile, as far as they lie in the region.
template <class Visit>
__device__ __forceinline__ void each_pixel(Rect tile, Rect region, Visit visit) {
  const int x = tile.x + threadIdx.x % by_pixel_tile.width;
  for (int y = tile.y + threadIdx.x / by_pixel_tile.width; y < tile.bottom();
       y += block_threads / by_pixel_tile.width) {
    if (region.contains(x, y)) visit(x, y);
  }
}

template <class T, class Kind, class Source>
__device__ __forceinline__ void define_tile(const Kind& filter, const Source& source, Rect tile,
                                            const Target& output) {
  each_pixel(tile, output.region(), [&](int x, int y) {
    write(output, x, y, to_texel<T>(filter.at(source, x, y), output.rows.shape.format.alpha));
  });
}

template <class T, class Kind>
__global__ void __launch_bounds__(block_threads)
    direct_kernel(const __grid_constant__ Kind filter,
                  const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  define_tile<T>(filter, source, tiling.tile(), output);
}

/// Reads device memory directly: for geometry, and for a neighbourhood too large for a tile.
template <class T, class Kind>
void launch_direct(const Kind& filter, const KernelJob& job) {
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), by_pixel_tile);
    launch(direct_kernel<T, Kind>, {tiling.count}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

template <class T, class Kind>
__global__ void __launch_bounds__(block_threads)
    tiled_kernel(const __grid_constant__ Kind filter,
                 const __grid_constant__ BorderedTexels<T> source,
                 const __grid_constant__ Target output, const Tiling tiling, const int reach) {
  const Rect tile = tiling.tile();
  define_tile<T>(filter, Tile<T>(shared_memory(), source, tile, {reach, reach}), tile, output);
}

/// For a neighbourhood of `reach` pixels each way: through shared memory, if its tile fits there.
template <class T, class Kind>
void launch_tiled(const Kind& filter, int reach, const KernelJob& job) {
  const std::size_t shared = Tile<T>::bytes_for(by_pixel_tile, {reach, reach});
  if (shared > job.limits.shared_bytes) return launch_direct<T>(filter, job);
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), by_pixel_tile);
    launch(tiled_kernel<T, Kind>, {tiling.count, block_threads, shared}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, band, tiling, reach);
  });
}

}  // namespace warplight
