// Dilation and erosion by any element, at a cost that grows with its width and not with its area.
//
// Each column of an element is one run of rows. Level k of the image holds the extreme of every 2^k
// rows, and takes one comparison to make from the level below. Any run is then two overlapping runs
// of one level. So a pixel costs two look-ups a column, on packed samples. Small elements keep the
// level in shared memory; large ones, whose halo would not fit, keep every level in device memory.

#include <bit>

#include "kernels/cell.cuh"
#include "kernels/tile.cuh"
#include "kernels/writer.cuh"

namespace warplight {
namespace {

constexpr int tile_cells = 2 * warp_threads;
constexpr int thread_rows = 8;
constexpr int tile_rows = thread_rows * block_threads / tile_cells;
/// Past this a multiprocessor would hold too few blocks to hide the barriers.
constexpr std::size_t most_shared_bytes = std::size_t{64} << 10;

/// One column of the element, as two runs of 2^level rows, from the element's top left.
struct Column {
  std::uint8_t x;
  std::uint8_t upper;
  std::uint8_t lower;
  std::uint8_t level;
};

struct Element {
  int size;
  int levels;
  Column columns[255];  ///< By rising level.
};

Element columns_of(const Morphology& filter) {
  std::vector<int> tops(filter.size, filter.size);
  std::vector<int> bottoms(filter.size, 0);
  for (int row = 0; row < filter.size; ++row) {
    const Morphology::Run run = filter.run_of_row(row);
    for (int x = run.first; x < run.end; ++x) {
      tops[x] = std::min(tops[x], row);
      bottoms[x] = row + 1;
    }
  }
  Element element{filter.size, 0, {}};
  for (int x = 0; x < filter.size; ++x) {
    const int level = std::bit_width(static_cast<unsigned>(bottoms[x] - tops[x])) - 1;
    element.columns[x] = {std::uint8_t(x), std::uint8_t(tops[x]),
                          std::uint8_t(bottoms[x] - (1 << level)), std::uint8_t(level)};
    element.levels = std::max(element.levels, level + 1);
  }
  std::sort(element.columns, element.columns + filter.size,
            [](Column a, Column b) { return a.level < b.level; });
  return element;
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

template <bool Largest, class T>
__global__ void __launch_bounds__(block_threads)
    tile_kernel(const __grid_constant__ Element element,
                const __grid_constant__ BorderedTexels<T> source,
                const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int reach = element.size / 2;
  const Rect with_halo = tile.grown(reach, reach);
  const Tile<T> input(shared_memory(), source, with_halo);
  const int pitch = input.pitch();
  const int left = with_halo.x & -Tile<T>::vector_texels;
  const int x = tile.x + threadIdx.x % tile_cells * Cell<T>::texels;
  const int row = threadIdx.x / tile_cells * thread_rows;

  Cell<T> original[thread_rows];
  Cell<T> best[thread_rows];
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) {
    best[j] = original[j] = load_vector<Cell<T>>(input.at(x, tile.y + row + j));
  }

  T* level = input.at(left, with_halo.y);
  T* spare = level + pitch * with_halo.height;
  for (int k = 0, next = 0;; ++k) {
    for (; next < element.size && element.columns[next].level == k; ++next) {
      gather_column<Largest>(best, element.columns[next], level + row * pitch, pitch,
                             x - reach - left);
    }
    if (k + 1 == element.levels) break;
    using Vector = Run<std::uint32_t, 4>;
    const int vectors_a_row = pitch / Tile<T>::vector_texels;
    const auto* from = reinterpret_cast<const uint4*>(level);
    for (int i = threadIdx.x; i < vectors_a_row * (with_halo.height + 1 - (2 << k));
         i += block_threads) {
      auto both = load_vector<Vector>(from + i);
      const auto below = load_vector<Vector>(from + i + (vectors_a_row << k));
#pragma unroll
      for (int w = 0; w < 4; ++w) {
        both.at[w] = extreme_word<typename T::Sample, Largest>(both.at[w], below.at[w]);
      }
      store_vector(reinterpret_cast<uint4*>(spare) + i, both);
    }
    __syncthreads();
    T* const made = spare;
    spare = level;
    level = made;
  }
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) {
    write(output, x, tile.y + row + j, best[j].with_alpha_of(original[j]));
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
                             const Levels<T> levels, const int level, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int column = tile.x + threadIdx.x % tile_cells * Cell<T>::texels;
  const int row = tile.y + threadIdx.x / tile_cells;
  if (column >= levels.rect.width || row + (1 << level) > levels.rect.height) return;
  T* to = levels.at(level, row) + column;
  if (level == 0) {
    typename Cell<T>::Texels run;
#pragma unroll
    for (int i = 0; i < Cell<T>::texels; ++i) {
      run.at[i] = source.texel(levels.rect.x + column + i, levels.rect.y + row);
    }
    return store_vector(to, run);
  }
  const auto upper = load_vector<Cell<T>>(levels.at(level - 1, row) + column);
  const auto lower = load_vector<Cell<T>>(levels.at(level - 1, row + (1 << (level - 1))) + column);
  store_vector(to, upper.template extreme<Largest>(lower));
}

template <bool Largest, class T>
__global__ void __launch_bounds__(block_threads)
    gather_kernel(const __grid_constant__ Element element, const Levels<T> levels,
                  const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int reach = element.size / 2;
  const int x = tile.x + threadIdx.x % tile_cells * Cell<T>::texels;
  const int y = tile.y + threadIdx.x / tile_cells * thread_rows;
  if (x >= output.region().right() || y >= output.region().bottom()) return;
  const int left = x - reach - levels.rect.x;
  const int top = y - reach - levels.rect.y;
  const auto original = [&](int j) {
    return Cell<T>::load(levels.at(0, top + reach + j), left + reach);
  };

  Cell<T> best[thread_rows];
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) best[j] = original(j);
  for (int i = 0; i < element.size; ++i) {
    const Column column = element.columns[i];
    gather_column<Largest>(best, column, levels.at(column.level, top), levels.rect.width, left);
  }
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) write(output, x, y + j, best[j].with_alpha_of(original(j)));
}

template <bool Largest, class T>
void launch_for(const Morphology& filter, const KernelJob& job) {
  constexpr Size tile{tile_cells * Cell<T>::texels, tile_rows};
  const Element element = columns_of(filter);
  const BorderedTexels<T> source{job.input, filter.border};
  // Two levels, and the word that an unaligned cell reads past them.
  const std::size_t shared = 2 * Tile<T>::bytes_for(filter.needs(Rect::of(tile)).size()) + 16;
  const bool fits = shared <= std::min(most_shared_bytes, job.limits.shared_bytes);
  // From here on, the cost of a rectangle does not grow with its size.
  if (!fits && filter.element == Morphology::Element::rect) return launch_rectangle(filter, job);
  const std::size_t scratch = fits ? 0 : sizeof(T) * element.levels * 3 / 2;
  job.in_bands(job.pass.stages[0].arithmetic(), scratch, [&](const Target& band) {
    const Tiling tiling(band.region(), tile);
    if (fits) {
      return launch(tile_kernel<Largest, T>, {tiling.count, block_threads, shared}, job.stream,
                    element, source, band, tiling);
    }
    const Rect region = band.region();
    Rect rect = filter.needs({tiling.left, region.y, region.right() - tiling.left,
                              round_up(region.height, thread_rows)});
    rect.width = round_up(rect.width + 2 * Cell<T>::texels, warp_threads * Cell<T>::texels);
    const Buffer memory = job.pool.acquire(sizeof(T) * rect.size().area() * element.levels);
    const Levels<T> levels{reinterpret_cast<T*>(memory.get()), rect};
    const Tiling cells(Rect::of(rect.size()), {tile.width, block_threads / tile_cells});
    for (int level = 0; level < element.levels; ++level) {
      launch(level_kernel<Largest, T>, {cells.count}, job.stream, source, levels, level, cells);
    }
    launch(gather_kernel<Largest, T>, {tiling.count}, job.stream, element, levels, band, tiling);
  });
}

}  // namespace

void launch_filter(const Morphology& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() {
    if (filter.largest) return launch_for<true, T>(filter, job);
    launch_for<false, T>(filter, job);
  });
}

}  // namespace warplight
