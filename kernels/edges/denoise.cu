// The sliding DCT, which is bound by arithmetic. A thread holds one whole 8×8 block in registers,
// so its transforms need no exchange. The blocks of one grid do not overlap, so they add to the
// tile's sums without atomics, and every pixel meets the grids in the same order wherever its tile
// lies.

#include "core/ops/photographic/denoise.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

using Gray = Texel<float, 1>;
using Sliding = NoiseByCosines;

constexpr int blocks_across = 8;
constexpr int threads = blocks_across * blocks_across;
/// Wherever a grid starts, that many blocks cover this.
constexpr int tile_side = (blocks_across - 1) * block_side;
constexpr int halo = block_side - 1;
constexpr int box_side = blocks_across * block_side + halo;

/// Threads lie 8 columns and 8 rows apart. A gap after every 8 columns spreads those of a row over
/// 8 banks, and this pitch puts each row of threads on another 8.
constexpr int pitch = 81;
__device__ __forceinline__ int index_of(int x, int y) { return y * pitch + x + x / block_side; }

/// The tile starts at a multiple of 8, and `samples` and `sums` start `halo` before it.
__device__ __forceinline__ void add_grid(int grid, const float* samples, float* sums,
                                         float* weights) {
  const int left = halo + Sliding::block_start(0, Sliding::grid_x(grid)) +
                   threadIdx.x % blocks_across * block_side;
  const int top = halo + Sliding::block_start(0, Sliding::grid_y(grid)) +
                  threadIdx.x / blocks_across * block_side;
  int columns[block_side];
#pragma unroll
  for (int x = 0; x < block_side; ++x) columns[x] = index_of(left + x, top);
  Block block;
#pragma unroll
  for (int i = 0; i < block_side * block_side; ++i)
    block[i] = samples[columns[i % block_side] + i / block_side * pitch];
  const float weight = weights[threadIdx.x] = Sliding::keep_noise(block);
#pragma unroll
  for (int i = 0; i < block_side * block_side; ++i) {
    float& sum = sums[columns[i % block_side] + i / block_side * pitch];
    sum = fmaf(weight, block[i], sum);
  }
}

__global__ void __launch_bounds__(threads)
    denoise_kernel(const __grid_constant__ BorderedTexels<Gray> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ float samples[box_side * pitch];
  __shared__ float sums[box_side * pitch];
  __shared__ float weights[Sliding::grids][threads];
  const Rect tile = tiling.tile();
  const Rect box{tile.x - halo, tile.y - halo, box_side, box_side};
  const Rect window = source.rows.window;
  const bool is_inside =
      window.contains(box.x, box.y) && window.contains(box.right() - 1, box.bottom() - 1);
  const auto fill = [&](auto sample_at) {
#pragma unroll 16
    for (int i = threadIdx.x; i < box_side * box_side; i += threads) {
      const int index = index_of(i % box_side, i / box_side);
      samples[index] = sample_at(box.x + i % box_side, box.y + i / box_side);
      sums[index] = 0;
    }
  };
  if (is_inside) {
    fill([&](int x, int y) { return __ldg(texel_at<const float>(source.rows, x, y)); });
  } else {
    fill([&](int x, int y) { return source.texel(x, y).bits; });
  }
  __syncthreads();
#pragma unroll 1
  for (int grid = 0; grid < Sliding::grids; ++grid) {
    add_grid(grid, samples, sums, weights[grid]);
    __syncthreads();
  }

  // A thread finishes a column.
  const int x = threadIdx.x;
  if (x >= tile_side) return;
  const float* of_column[Sliding::grids];
#pragma unroll
  for (int grid = 0; grid < Sliding::grids; ++grid)
    of_column[grid] =
        weights[grid] + (x - Sliding::block_start(0, Sliding::grid_x(grid))) / block_side;
  for (int band = 0; band < tile_side / block_side; ++band) {
#pragma unroll
    for (int row = 0; row < block_side; ++row) {
      float total = 0;
#pragma unroll
      for (int grid = 0; grid < Sliding::grids; ++grid)
        total +=
            of_column[grid]
                     [(band + (row - Sliding::block_start(0, Sliding::grid_y(grid))) / block_side) *
                      blocks_across];
      const int y = band * block_side + row;
      write(output, tile.x + x, tile.y + y, Gray{sums[index_of(halo + x, halo + y)] / total});
    }
  }
}

}  // namespace

void launch_filter(const NoiseByCosines& filter, const KernelJob& job) {
  job.in_bands([&](const Target& band) {
    const Rect region = band.region();
    const Tiling tiling(
        Rect::between(region.x, region.y & -block_side, region.right(), region.bottom()),
        {tile_side, tile_side}, block_side);
    launch(denoise_kernel, {tiling.count, threads}, job.stream,
           BorderedTexels<Gray>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace warplight
