// Whole-image steps that count, settle and map. Unless the image is split, or Otsu counts
// 16-bit values, all three stay on the device. Counting is bound by memory: a block counts in
// shared memory and adds to the total once. Settling is a few hundred dependent steps, which one
// thread does with the definition's own code.

#include "core/ops/auto_levels.h"
#include "core/ops/histogram_map.h"
#include "kernels/access/by_pixel.cuh"
#include "kernels/statistics/fetching.cuh"

namespace warplight {
namespace {

constexpr Size counting_tile{block_threads, 64};

/// For a part that lies in the image, whose rows can be read as whole vectors.
template <class T, class Count>
__device__ __forceinline__ void count_vectors(const Rows& rows, Rect part, Count count) {
  constexpr int run = run_texels<T>;
  constexpr int batch = sizeof(T) <= 4 ? 4 : 1;
  const int left = part.x & -run;
  const unsigned across = divide_up(part.right() - left, run);
  const unsigned runs = across * part.height;
  for (unsigned first = threadIdx.x; first < runs; first += batch * block_threads) {
    PackedRun<T> texels[batch];
    int columns[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const unsigned index = min(first + i * block_threads, runs - 1);
      columns[i] = left + index % across * run;
      texels[i] = load_vector<PackedRun<T>>(texel_at<T>(rows, columns[i], part.y + index / across));
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first + i * block_threads >= runs) return;
#pragma unroll
      for (int k = 0; k < run; ++k) {
        if (static_cast<unsigned>(columns[i] + k - part.x) < part.width) count(texels[i][k]);
      }
    }
  }
}

/// Calls `count(pixel)` for each pixel of `part`, with the whole block.
template <class T, class Count>
__device__ __forceinline__ void count_part(const BorderedTexels<T>& source, Rect part,
                                           Count count) {
  if (part.size().area() == 0) return;
  if (source.rows.shape.bounds().contains(part.right() - 1, part.bottom() - 1))
    return count_vectors<T>(source.rows, part, count);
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

/// `parts` covers what one tile of the filter's grid can have of `region`. The launch's blocks
/// repeat it for every tile from the row in which the region starts, as `counts` does.
template <class T>
__global__ void __launch_bounds__(block_threads)
    count_kernel(const HistogramMap filter, const __grid_constant__ BorderedTexels<T> source,
                 const Rect region, std::uint32_t* counts, const Tiling parts) {
  static_assert(HistogramMap::bins == block_threads);
  __shared__ std::uint32_t own[HistogramMap::bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  const int tile = blockIdx.x / parts.count;
  const Size side = filter.tile;
  const Rect area = region.overlap({tile % filter.tiles * side.width,
                                    (region.y / side.height + tile / filter.tiles) * side.height,
                                    side.width, side.height});
  Rect part = parts.tile(blockIdx.x % parts.count);
  part.x += area.x;
  part.y += area.y;
  count_part(source, part.overlap(area), [&](Pixel pixel) {
    // The level of 8-bit gray is its bin.
    atomicAdd(own + (std::is_same_v<T, Gray8> ? low_bits(pixel.r) & 0xFF : filter.bin(pixel)), 1);
  });
  __syncthreads();
  atomicAdd(counts + tile * HistogramMap::bins + threadIdx.x, own[threadIdx.x]);
}

/// 65,536 counts do not fit in shared memory. The threads of a warp that meet one value add once
/// between them, or a flat image would queue on a single address.
template <class T>
__global__ void __launch_bounds__(block_threads)
    count_values_kernel(const __grid_constant__ BorderedTexels<T> source, const Rect region,
                        std::uint32_t* counts, const Tiling tiling) {
  count_part(source, tiling.tile().overlap(region), [&](Pixel pixel) {
    const auto value = static_cast<unsigned>(pixel.r);
    const unsigned alike = __match_any_sync(__activemask(), value);
    if (threadIdx.x % warp_threads == __ffs(alike) - 1) atomicAdd(counts + value, __popc(alike));
  });
}

/// Whether every pixel is mapped by its 8-bit level alone.
constexpr bool maps_levels(const HistogramMap& filter) {
  return filter.tiles == 1 && filter.format.depth == Depth::u8 && filter.format.channels() == 1;
}

/// `tables` are the filter's own. It is not copied, because CUDA 12.9 copies its bytes to the wrong
/// places.
__global__ void settle_kernel(const __grid_constant__ HistogramMap filter,
                              const std::uint32_t* counts, float* tables, std::uint8_t* levels) {
  __shared__ float table[HistogramMap::bins];
  __shared__ std::uint32_t own[HistogramMap::bins];
  const int first = blockIdx.x * HistogramMap::bins;
  own[threadIdx.x] = counts[first + threadIdx.x];
  table[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 0) filter.settle(own, table);
  __syncthreads();
  tables[first + threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  if (maps_levels(filter))
    levels[threadIdx.x] =
        to_texel<Gray8>(filter.map(Pixel{}.with_gray(threadIdx.x), 0, 0), false).bits;
}

struct Mapping {
  template <class Source>
  __device__ Pixel at(const Source& source, int x, int y) const {
    return filter.map(source(x, y), x, y);
  }

  static constexpr Border border = Border::replicate;
  HistogramMap filter;
};

using Search = AutoLevels::Search;

template <class T>
__global__ void __launch_bounds__(block_threads)
    tally_kernel(const AutoLevels filter, const __grid_constant__ BorderedTexels<T> source,
                 const Rect region, Search* search, const int round, const Tiling tiling) {
  __shared__ std::uint32_t own[2 * block_threads];
  own[threadIdx.x] = own[block_threads + threadIdx.x] = 0;
  __syncthreads();
  const auto keys = search->keys;
  count_part(source, tiling.tile().overlap(region), [&](Pixel pixel) {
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

template <class Count>
void add_to(std::uint64_t* total, const std::vector<Count>& counts) {
  std::transform(counts.begin(), counts.end(), total, total, std::plus<>());
}

/// The rows of the filter's grid that a region lies in, and `margin` more each way.
struct GridRows {
  GridRows(const HistogramMap& filter, Rect region, int margin = 0)
      : first(std::max(region.y / filter.tile.height - margin, 0)),
        count(std::min((region.bottom() - 1) / filter.tile.height + margin + 1, filter.tiles) -
              first),
        skipped(std::size_t{HistogramMap::bins} * filter.tiles * first),
        entries(std::size_t{HistogramMap::bins} * filter.tiles * count) {}

  int first;
  int count;
  std::size_t skipped;
  std::size_t entries;
};

void launch_count(const HistogramMap& filter, Rect region, std::uint32_t* counts,
                  const KernelJob& job) {
  const Tiling parts(Rect::of(filter.tile).overlap(Rect::of(region.size())), counting_tile);
  with_texel_type(job.input, [&]<class T>() {
    launch(count_kernel<T>, {GridRows(filter, region).count * filter.tiles * parts.count},
           job.stream, filter, BorderedTexels<T>{job.input, filter.border}, region, counts, parts);
  });
}

void launch_map(HistogramMap filter, const float* tables, int first_row, const KernelJob& job) {
  filter.tables = tables;
  filter.first_row = first_row;
  with_texel_type(job.input, [&]<class T>() { launch_direct<T>(Mapping{filter}, job); });
}

Counts count_values(const HistogramMap& filter, Rect region, const KernelJob& job) {
  const Buffer memory = cleared(filter.entries() * sizeof(std::uint32_t), job);
  auto* counts = reinterpret_cast<std::uint32_t*>(memory.get());
  const Tiling tiling(region, counting_tile);
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (std::is_same_v<typename T::Sample, std::uint16_t>) {
      launch(count_values_kernel<T>, {tiling.count}, job.stream,
             BorderedTexels<T>{job.input, filter.border}, region, counts, tiling);
    }
  });
  const std::vector<std::uint32_t> fetched = fetch(counts, filter.entries(), job);
  return {fetched.begin(), fetched.end()};
}

/// So many dependent steps would take one thread of the device longer than the trip to the host.
void launch_settled_on_host(const HistogramMap& filter, const KernelJob& job) {
  const float level = filter.tables_from(count_values(filter, filter.counted(), job)).front();
  launch_map(filter, job.ring.place(concat("otsu at ", level), std::span(&level, 1)), 0, job);
  job.findings.push_back({job.step, level});
}

void launch_all(HistogramMap filter, const KernelJob& job) {
  if (filter.counts_every_value()) return launch_settled_on_host(filter, job);
  const Buffer memory =
      cleared(filter.entries() * (sizeof(std::uint32_t) + sizeof(float)) + HistogramMap::bins, job);
  auto* counts = reinterpret_cast<std::uint32_t*>(memory.get());
  auto* tables = reinterpret_cast<float*>(counts + filter.entries());
  auto* levels = reinterpret_cast<std::uint8_t*>(tables + filter.entries());
  filter.tables = tables;
  launch_count(filter, filter.counted(), counts, job);
  launch(settle_kernel, {static_cast<unsigned>(filter.tiles * filter.tiles), HistogramMap::bins},
         job.stream, filter, counts, tables, levels);
  maps_levels(filter) ? launch_gray_table(levels, job) : launch_map(filter, tables, 0, job);
  // Only for the panel to show; the kernels above have already used it.
  if (filter.finds_level()) {
    job.findings.push_back({job.step, fetch(tables, 1, job).front()});
  }
}

}  // namespace

void launch_filter(const HistogramMap& filter, const KernelJob& job) {
  if (filter.task == Task::all) return launch_all(filter, job);
  const Rect region = job.output.region();
  if (filter.task == Task::map) {
    const GridRows rows(filter, region, 1);
    const float* tables = job.ring.place(concat(job.key, " ", rows.first, " ", rows.count),
                                         std::span(filter.tables + rows.skipped, rows.entries));
    return launch_map(filter, tables, rows.first, job);
  }
  if (filter.counts_every_value())
    return add_to(job.output.counts, count_values(filter, region, job));
  const GridRows rows(filter, region);
  const Buffer memory = cleared(rows.entries * sizeof(std::uint32_t), job);
  auto* counts = reinterpret_cast<std::uint32_t*>(memory.get());
  launch_count(filter, region, counts, job);
  add_to(job.output.counts + rows.skipped, fetch(counts, rows.entries, job));
}

void launch_filter(const AutoLevels& filter, const KernelJob& job) {
  const Buffer memory = cleared(sizeof(Search), job);
  auto* search = reinterpret_cast<Search*>(memory.get());
  if (filter.rounds_done > 0) {
    job.ring.send(reinterpret_cast<std::byte*>(&search->keys),
                  std::as_bytes(std::span(filter.keys_found)));
  }
  with_texel_type(job.input, [&]<class T>() {
    const auto tally = [&](Rect region, int round) {
      const Tiling tiling(region, counting_tile);
      launch(tally_kernel<T>, {tiling.count}, job.stream, filter,
             BorderedTexels<T>{job.input, Border::replicate}, region, search, round, tiling);
    };
    if (filter.task == Task::count) {
      tally(job.output.region(), filter.rounds_done);
      return add_to(job.output.counts, fetch(search->counts.data(), filter.entries, job));
    }
    for (int round = filter.rounds_done; round < filter.rounds(); ++round) {
      tally(job.input.window, round);
      launch(narrow_kernel, {1, 1}, job.stream, filter, search, round);
    }
    launch_direct<T>(Stretching{filter, search}, job);
  });
}

}  // namespace warplight
