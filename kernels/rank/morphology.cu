// Dilation and erosion by an element too large to spread in registers, at a cost that grows with
// its width and not with its area. It is bound by the cache.
//
// Each column of an element is one run of rows, or a few if it is drawn. Level k of the image holds
// the extreme of every 2^k rows, and takes one comparison to make from the level below. Any run is
// then two overlapping runs of one level. So a pixel costs two look-ups a column, on packed
// samples.

#include <bit>

#include "core/ops/morphology.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/cell.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int tile_cells = 2 * warp_threads;
constexpr int thread_rows = 8;
constexpr int tile_rows = thread_rows * block_threads / tile_cells;
/// Up to here a rectangle is cheaper to spread. Beyond, its cost does not grow with its size.
constexpr int largest_spread_rectangle(int texel_bytes) {
  return texel_bytes == 16 ? 15 : texel_bytes == 8 || texel_bytes == 1 ? 35 : 55;
}

/// One run of rows in a column of the element, as two runs of 2^level rows, from the element's top
/// left.
struct alignas(4) Column {
  std::uint8_t x;
  std::uint8_t upper;
  std::uint8_t lower;
  std::uint8_t level;
};

struct Element {
  Size reach;
  int levels;
  int count;
  const Column* columns;
};

Element placed_element(const Morphology& filter, const KernelJob& job) {
  std::vector<Column> columns;
  int levels = 0;
  for (int x = 0; x < filter.size.width; ++x) {
    for (int top = 0, end = 0; top < filter.size.height; top = ++end) {
      while (end < filter.size.height && filter.covers(x, end)) ++end;
      if (end == top) continue;
      const int level = std::bit_width(static_cast<unsigned>(end - top)) - 1;
      columns.push_back({std::uint8_t(x), std::uint8_t(top), std::uint8_t(end - (1 << level)),
                         std::uint8_t(level)});
      levels = std::max(levels, level + 1);
    }
  }
  return {{filter.size.width / 2, filter.size.height / 2},
          levels,
          static_cast<int>(columns.size()),
          job.place(columns.data(), columns.size())};
}

/// Brings one column of the element into a thread's results. `level` is its level's image at the
/// element's top row for the first result, and `x` the element's left column in it.
template <bool Largest, class T>
__device__ __forceinline__ void gather_column(Cell<T> (&best)[thread_rows], Column column,
                                              const T* level, int pitch, int x) {
  const T* upper = level + column.upper * pitch;
  const T* lower = level + column.lower * pitch;
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) {
    best[j] = best[j]
                  .template extreme<Largest>(Cell<T>::load(upper + j * pitch, x + column.x))
                  .template extreme<Largest>(Cell<T>::load(lower + j * pitch, x + column.x));
  }
}

/// The levels in device memory, one below another. Each covers `rect`, with the border applied.
template <class T>
struct Levels {
  __device__ T* at(int level, int row) const {
    return texels + (std::size_t(level) * rect.height + row) * rect.width;
  }

  T* texels;
  Rect rect;
};

template <bool Largest, class T>
__global__ void level_kernel(const __grid_constant__ BorderedTexels<T> source,
                             const Morphology filter, const Levels<T> levels, const int level,
                             const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int column = tile.x + threadIdx.x % tile_cells * Cell<T>::texels;
  const int row = tile.y + threadIdx.x / tile_cells;
  if (column >= levels.rect.width || row + (1 << level) > levels.rect.height) return;
  T* to = levels.at(level, row) + column;
  if (level == 0) {
    Run<T, Cell<T>::texels> run;
#pragma unroll
    for (int i = 0; i < Cell<T>::texels; ++i) {
      const int x = levels.rect.x + column + i;
      const int y = levels.rect.y + row;
      const bool is_ignored = filter.ignores_outside && !source.rows.shape.bounds().contains(x, y);
      run.at[i] =
          is_ignored ? to_texel<T>(Pixel{}.with_gray(filter.neutral()), true) : source.texel(x, y);
    }
    return store_vector(to, run);
  }
  const auto upper = load_vector<Cell<T>>(levels.at(level - 1, row) + column);
  const auto lower = load_vector<Cell<T>>(levels.at(level - 1, row + (1 << (level - 1))) + column);
  store_vector(to, upper.template extreme<Largest>(lower));
}

template <bool Largest, class T>
__global__ void __launch_bounds__(block_threads)
    gather_kernel(const Element element, const Levels<T> levels,
                  const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Size reach = element.reach;
  const int x = tile.x + threadIdx.x % tile_cells * Cell<T>::texels;
  const int y = tile.y + threadIdx.x / tile_cells * thread_rows;
  if (x >= output.region().right() || y >= output.region().bottom()) return;
  const int left = x - reach.width - levels.rect.x;
  const int top = y - reach.height - levels.rect.y;
  const auto original = [&](int j) {
    return Cell<T>::load(levels.at(0, top + reach.height + j), left + reach.width);
  };

  Cell<T> best[thread_rows];
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) {
    const Column first = element.columns[0];
    best[j] = Cell<T>::load(levels.at(0, top + first.upper + j), left + first.x);
  }
  for (int i = 0; i < element.count; ++i) {
    const Column column = element.columns[i];
    gather_column<Largest>(best, column, levels.at(column.level, top), levels.rect.width, left);
  }
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) write(output, x, y + j, best[j].with_alpha_of(original(j)));
}

template <bool Largest, class T>
void launch_for(const Morphology& filter, const KernelJob& job) {
  constexpr Size tile{tile_cells * Cell<T>::texels, tile_rows};
  const Element element = placed_element(filter, job);
  const BorderedTexels<T> source{job.input, filter.border};
  const auto levels_for = [&](Rect region) {
    const int left = Tiling(region, tile).left;
    Rect rect =
        filter.needs({left, region.y, region.right() - left, round_up(region.height, thread_rows)});
    rect.width = round_up(rect.width + 2 * Cell<T>::texels, warp_threads * Cell<T>::texels);
    return rect;
  };
  const auto bytes_of = [&](Rect rect) { return sizeof(T) * rect.size().area() * element.levels; };
  // A small region's levels are mostly halo.
  const Rect region = job.output.region();
  const std::size_t per_pixel = bytes_of(levels_for(region)) / region.size().area();
  job.in_bands(job.cost, per_pixel, [&](const Target& band) {
    const Tiling tiling(band.region(), tile);
    const Rect rect = levels_for(band.region());
    const Buffer memory = job.pool.acquire(bytes_of(rect));
    const Levels<T> levels{reinterpret_cast<T*>(memory.get()), rect};
    const Tiling cells(Rect::of(rect.size()), {tile.width, block_threads / tile_cells});
    for (int level = 0; level < element.levels; ++level) {
      launch(level_kernel<Largest, T>, {cells.count}, job.stream, source, filter, levels, level,
             cells);
    }
    launch(gather_kernel<Largest, T>, {tiling.count}, job.stream, element, levels, band, tiling);
  });
}

}  // namespace

void launch_filter(const Morphology& filter, const KernelJob& job) {
  const bool rectangle = filter.element == Morphology::Element::rect;
  const bool is_drawn = filter.element == Morphology::Element::drawn;
  if (!rectangle && launch_by_planes(filter, job)) return;
  const int mean_side = (filter.size.width + filter.size.height) / 2;
  if (!is_drawn && (!rectangle || mean_side <= largest_spread_rectangle(job.input.pixel_bytes())) &&
      launch_spreading(filter, job)) {
    return;
  }
  if (rectangle) return launch_running_window(filter, job);
  with_texel_type(job.input, [&]<class T>() {
    if (filter.largest) return launch_for<true, T>(filter, job);
    launch_for<false, T>(filter, job);
  });
}

}  // namespace warplight
