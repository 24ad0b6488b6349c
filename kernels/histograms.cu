// Whole-image steps that count, settle and map. All three stay on the device. Counting is bound by
// memory: a block counts in shared memory and adds to the total once. Settling is a few hundred
// dependent steps, which one thread does with the definition's own code.

#include "core/ops/auto_levels.h"
#include "core/ops/histogram_map.h"
#include "kernels/by_pixel.cuh"

namespace warplight {
namespace {

constexpr Size counting_tile{2 * warp_threads, 128};

/// Calls `count(pixel)` for each pixel of `part`, with the whole block.
template <class T, class Count>
__device__ __forceinline__ void count_part(const BorderedTexels<T>& source, Rect part,
                                           Count count) {
  const int x = part.x + threadIdx.x % counting_tile.width;
  if (x >= part.right()) return;
  constexpr int rows_at_once = block_threads / counting_tile.width;
  constexpr int batch = 8;
  for (int y = part.y + threadIdx.x / counting_tile.width; y < part.bottom();
       y += batch * rows_at_once) {
    T texels[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i)
      texels[i] = source.texel(x, min(y + i * rows_at_once, part.bottom() - 1));
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (y + i * rows_at_once < part.bottom()) count(to_pixel(texels[i]));
    }
  }
}

/// `parts` covers one tile of the filter's grid, and the launch's blocks repeat it for every tile.
template <class T>
__global__ void __launch_bounds__(block_threads)
    count_kernel(const HistogramMap filter, const __grid_constant__ BorderedTexels<T> source,
                 std::uint32_t* counts, const Tiling parts) {
  static_assert(HistogramMap::bins == block_threads);
  __shared__ std::uint32_t own[HistogramMap::bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  const int tile = blockIdx.x / parts.count;
  Rect part = parts.tile(blockIdx.x % parts.count).clamped(Rect::of(filter.tile));
  part.x += tile % filter.tiles * filter.tile.width;
  part.y += tile / filter.tiles * filter.tile.height;
  count_part(source, part, [&](Pixel pixel) { atomicAdd(own + filter.bin(pixel), 1); });
  __syncthreads();
  atomicAdd(counts + tile * HistogramMap::bins + threadIdx.x, own[threadIdx.x]);
}

__global__ void settle_kernel(const HistogramMap filter, const std::uint32_t* counts,
                              float* tables) {
  __shared__ std::uint32_t own[HistogramMap::bins];
  const int first = blockIdx.x * HistogramMap::bins;
  own[threadIdx.x] = counts[first + threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) filter.settle(own, tables + first);
}

struct Mapping {
  template <class Source>
  __device__ Pixel at(const Source& source, int x, int y) const {
    return filter.map(source(x, y), x, y, tables);
  }

  static constexpr Border border = Border::replicate;
  HistogramMap filter;
  const float* tables;
};

using Search = AutoLevels::Search;

template <class T>
__global__ void __launch_bounds__(block_threads)
    tally_kernel(const AutoLevels filter, const __grid_constant__ BorderedTexels<T> source,
                 Search* search, const int round, const Tiling tiling) {
  __shared__ std::uint32_t own[2 * block_threads];
  own[threadIdx.x] = own[block_threads + threadIdx.x] = 0;
  __syncthreads();
  const auto keys = search->keys;
  count_part(source, tiling.tile().clamped(source.rows.window), [&](Pixel pixel) {
    filter.tally(pixel, keys, round, [&](std::uint32_t index) { atomicAdd(own + index, 1); });
  });
  __syncthreads();
  for (int i = threadIdx.x; i < 2 * block_threads; i += block_threads) {
    if (own[i] != 0) atomicAdd(&search->counts[i], own[i]);
  }
}

__global__ void narrow_kernel(const AutoLevels filter, Search* search, const int round) {
  filter.narrow(*search, round);
}

struct Stretching {
  template <class Source>
  __device__ Pixel at(const Source& source, int x, int y) const {
    return filter.stretch(source(x, y), search->keys);
  }

  static constexpr Border border = Border::replicate;
  AutoLevels filter;
  const Search* search;
};

Buffer cleared(std::size_t bytes, const KernelJob& job) {
  Buffer memory = job.pool.acquire(bytes);
  check(cudaMemsetAsync(memory.get(), 0, bytes, job.stream), "clearing a histogram");
  return memory;
}

}  // namespace

void launch_filter(const HistogramMap& filter, const KernelJob& job) {
  const unsigned tiles = filter.tiles * filter.tiles;
  const std::size_t entries = std::size_t{tiles} * HistogramMap::bins;
  const Buffer memory = cleared(entries * (sizeof(std::uint32_t) + sizeof(float)), job);
  auto* counts = reinterpret_cast<std::uint32_t*>(memory.get());
  auto* tables = reinterpret_cast<float*>(counts + entries);
  with_texel_type(job.input, [&]<class T>() {
    const Tiling parts(Rect::of(filter.tile), counting_tile);
    launch(count_kernel<T>, {tiles * parts.count}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, counts, parts);
    launch(settle_kernel, {tiles, HistogramMap::bins}, job.stream, filter, counts, tables);
    launch_direct<T>(Mapping{filter, tables}, job);
  });
  if (filter.rule != HistogramMap::Rule::otsu) return;
  // Only for the panel to show; the kernels above have already used it.
  Finding& found = job.findings.emplace_back(Finding{job.step});
  check(cudaMemcpyAsync(&found.level, tables, sizeof(float), cudaMemcpyDeviceToHost, job.stream),
        "reading a level");
  check(cudaStreamSynchronize(job.stream), "reading a level");
}

void launch_filter(const AutoLevels& filter, const KernelJob& job) {
  const Buffer memory = cleared(sizeof(Search), job);
  auto* search = reinterpret_cast<Search*>(memory.get());
  with_texel_type(job.input, [&]<class T>() {
    const Tiling tiling(job.input.window, counting_tile);
    for (int round = 0; round < filter.rounds(); ++round) {
      launch(tally_kernel<T>, {tiling.count}, job.stream, filter,
             BorderedTexels<T>{job.input, Border::replicate}, search, round, tiling);
      launch(narrow_kernel, {1, 1}, job.stream, filter, search, round);
    }
    launch_direct<T>(Stretching{filter, search}, job);
  });
}

}  // namespace warplight
