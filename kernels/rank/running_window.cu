// A square window under any associative rule, at nearly the same cost for any size: rectangles of
// morphology, and the box on floats. It is bound by memory.
//
// A thread makes 16 results down a column. Their windows share a middle, which it takes from the
// totals of every 16 rows, and each adds the end of the rows above that and the start of the rows
// below (after van Herk, Gil and Werman). Nothing is subtracted, and the groups lie on the image's
// coordinates, so a region gives the same bits as the whole. The results are stored turned, so the
// same kernels then run along the other axis.
//
// A Rule has `lift(cell)`, `join(a, b)` and `finish(run, original)`.

#include "core/ops/box.h"
#include "core/ops/morphology.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/cell.cuh"
#include "kernels/access/walk.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/mean_use.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int group_rows = 16;
constexpr int window_threads = 128;
/// A warp is this many cells wide and two groups tall, so it both loads and stores whole sectors.
constexpr int tile_cells = 16;

template <class T>
constexpr Size window_tile{tile_cells * Cell<T>::texels, window_threads / tile_cells* group_rows};

template <class T>
struct Columns {
  __device__ Cell<T> operator()(int x, int y) const {
    y = source.row(y);
    return y == outside_image ? Cell<T>{} : load_vector<Cell<T>>(texel_at<T>(source.rows, x, y));
  }

  BorderedTexels<T> source;
  int size;
  bool first_pass;
  Rect results;
  /// Row i has the total of the 16 rows that start the windows of the image's group i.
  Rows totals;
};

template <class T, class Rule>
__device__ __forceinline__ Cell<T> load(const Rule& rule, const Columns<T>& columns, int x, int y) {
  const Cell<T> cell = columns(x, y - columns.size / 2);
  return columns.first_pass ? rule.lift(cell) : cell;
}

template <class Rule, class T>
__global__ void __launch_bounds__(window_threads)
    totals_kernel(const Rule rule, const __grid_constant__ Columns<T> columns,
                  const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x * Cell<T>::texels;
  const int group = tiling.tile().y;
  if (x >= columns.results.right()) return;
  Cell<T> total;
  walk<group_rows>(
      group_rows, [&](int i) { return load(rule, columns, x, group * group_rows + i); },
      [&](int i, Cell<T> cell) { total = i == 0 ? cell : Rule::join(total, cell); });
  store_vector(texel_at<T>(columns.totals, x, group), total);
}

template <class T, class Rule>
__device__ __forceinline__ void windows_down(const Rule& rule, const Columns<T>& columns, int x,
                                             int y, Cell<T> (&windows)[group_rows]) {
  const auto row = [&](int i) { return load(rule, columns, x, y + i); };
#pragma unroll
  for (int i = 0; i < group_rows; ++i) windows[i] = row(i);
  if (columns.size < group_rows) {
    for (int k = 1; k < columns.size; ++k) {
#pragma unroll
      for (int i = 0; i < group_rows; ++i) windows[i] = Rule::join(windows[i], row(i + k));
    }
    return;
  }
  // The last of these rows is in every window, so it starts the middle.
  Cell<T> rest = windows[group_rows - 1];
  const auto take = [&](int, Cell<T> cell) { rest = Rule::join(rest, cell); };
  const int groups = columns.size / group_rows;
  walk<4>(
      groups - 1,
      [&](int i) {
        return load_vector<Cell<T>>(texel_at<T>(columns.totals, x, y / group_rows + 1 + i));
      },
      take);
  walk<4>(
      columns.size % group_rows, [&](int i) { return row(groups * group_rows + i); }, take);
#pragma unroll
  for (int i = group_rows - 3; i >= 0; --i) windows[i] = Rule::join(windows[i], windows[i + 1]);
#pragma unroll
  for (int i = 0; i < group_rows - 1; ++i) {
    windows[i] = Rule::join(windows[i], rest);
    rest = Rule::join(rest, row(columns.size + i));
  }
  windows[group_rows - 1] = rest;
}

/// Column `column` of cells that lie one below another, as a run.
template <class T>
__device__ __forceinline__ PackedRun<T> turned(const Cell<T>* cells, int column) {
  PackedRun<T> run;
#pragma unroll
  for (int w = 0; w < run.words; ++w) {
    const auto word = [&](int i) { return cells[Cell<T>::texels * w + i].word[0]; };
    if constexpr (sizeof(T) == 1) {
      const unsigned picks = 0x40 + 0x11 * column;
      run.word[w] = __byte_perm(__byte_perm(word(0), word(1), picks),
                                __byte_perm(word(2), word(3), picks), 0x5410);
    } else if constexpr (sizeof(T) == 2) {
      run.word[w] = __byte_perm(word(0), word(1), 0x5410 + 0x2222 * column);
    } else {
      run.word[w] = cells[w / Cell<T>::words].word[w % Cell<T>::words];
    }
  }
  return run;
}

template <class Rule, class T>
__global__ void __launch_bounds__(window_threads)
    windows_kernel(const Rule rule, const __grid_constant__ Columns<T> columns,
                   const __grid_constant__ Rows input, const __grid_constant__ Target output,
                   const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x % tile_cells * Cell<T>::texels;
  const int y = tiling.tile().y + threadIdx.x / tile_cells * group_rows;
  if (x >= columns.results.right() || y >= columns.results.bottom()) return;
  Cell<T> windows[group_rows];
  windows_down(rule, columns, x, y, windows);
#pragma unroll
  for (int column = 0; column < Cell<T>::texels; ++column) {
    if (x + column < columns.results.x || x + column >= columns.results.right()) continue;
#pragma unroll
    for (int i = 0; i < group_rows; i += run_texels<T>) {
      PackedRun<T> run = turned(windows + i, column);
      if (!columns.first_pass) {
        run = rule.finish(
            run, [&] { return load_vector<PackedRun<T>>(texel_at<T>(input, y + i, x + column)); });
      }
      write(output, y + i, x + column, run);
    }
  }
}

constexpr Size small_tile{64, block_threads / 16};

/// A window of floats that is smaller than a group goes both ways in one launch, through shared
/// memory, and joins in the same order.
template <class Rule, class T>
__global__ void __launch_bounds__(block_threads)
    small_windows_kernel(const Rule rule, const __grid_constant__ Columns<T> columns,
                         const __grid_constant__ Target output, const Tiling tiling) {
  static_assert(Cell<T>::texels == 1 && run_texels<T> == 4);
  // A gap after every four columns keeps the threads of a row off each other's banks.
  const auto place_of = [](int column) { return column + column / 4; };
  __shared__ WordsOf<Cell<T>> down[small_tile.height][(small_tile.width + group_rows) * 5 / 4];
  const Rect tile = tiling.tile();
  const int width = rule.filter.size.width;
  const int row = threadIdx.x / 16;
  const int y = tile.y + row;
  for (int column = threadIdx.x % 16; column < small_tile.width + width - 1; column += 16) {
    const int x = columns.source.column(tile.x + column - width / 2);
    Cell<T> window{};
    walk<8>(
        x == outside_image ? 0 : columns.size, [&](int i) { return load(rule, columns, x, y + i); },
        [&](int i, Cell<T> cell) { window = i == 0 ? cell : Rule::join(window, cell); });
    store_vector(&down[row][place_of(column)], window);
  }
  __syncthreads();
  const int first = threadIdx.x % 16 * 4;
  if (!output.region().contains(max(tile.x + first, output.region().x), y) ||
      tile.x + first + 4 <= output.region().x)
    return;
  const auto cell = [&](int i) { return load_vector<Cell<T>>(&down[row][place_of(first + i)]); };
  Cell<T> windows[4] = {cell(0), cell(1), cell(2), cell(3)};
  for (int k = 1; k < width; ++k) {
#pragma unroll
    for (int i = 0; i < 4; ++i) windows[i] = Rule::join(windows[i], cell(i + k));
  }
  write(output, tile.x + first, y, rule.finish(turned(windows, 0), [&] {
    return load_vector<PackedRun<T>>(texel_at<T>(columns.source.rows, tile.x + first, y));
  }));
}

constexpr Rect turned(Rect rect) { return {rect.y, rect.x, rect.height, rect.width}; }

/// From the start of its first group.
Rect on_groups(Rect rect) {
  return Rect::between(rect.x, rect.y & -group_rows, rect.right(), rect.bottom());
}

DeviceLayout totals_for(const Rows& source, Rect results, int size) {
  return {source.shape,
          Rect::between(results.x, results.y / group_rows + 1, results.right(),
                        (results.bottom() - 1) / group_rows + std::max(size / group_rows, 1) + 1),
          source.channels};
}

template <class T, class Rule, class Kind>
void launch_both_ways(const Rule& rule, const Kind& filter, const KernelJob& job) {
  const auto pass = [&](const Columns<T>& columns, const Target& output) {
    if (columns.size >= 2 * group_rows) {
      const Tiling groups(columns.totals.window, {window_threads * Cell<T>::texels, 1});
      launch(totals_kernel<Rule, T>, {groups.count, window_threads}, job.stream, rule, columns,
             groups);
    }
    const Tiling tiling(on_groups(columns.results), window_tile<T>);
    launch(windows_kernel<Rule, T>, {tiling.count, window_threads}, job.stream, rule, columns,
           job.input, output, tiling);
  };
  job.in_bands(job.cost, sizeof(T) * 9 / 8, [&](const Target& band) {
    const Rect region = band.region();
    const Rect read = job.read_by(filter, region);
    const Rect down{read.x, region.y, read.width, region.height};
    const Shape shape{turned(job.input.shape.bounds()).size(), job.input.shape.format};
    const DeviceLayout between(shape, turned(down), T::channels);
    const DeviceLayout first = totals_for(job.input, down, filter.size.height);
    const DeviceLayout second = totals_for(between.rows, turned(region), filter.size.width);
    const Buffer memory =
        job.pool.acquire(between.bytes() + std::max(first.bytes(), second.bytes()));
    const Buffer totals(memory, memory.get() + between.bytes());
    const Rows rows = between.in(memory).rows;
    pass({{job.input, filter.border}, filter.size.height, true, down, first.in(totals).rows},
         {Target::Kind::device_rows, rows});
    pass({{rows, filter.border}, filter.size.width, false, turned(region), second.in(totals).rows},
         band);
  });
}

template <class T>
struct FloatSum {
  /// Samples are summed this much smaller, which changes no bit of them, so that a window full of a
  /// no-data value near the largest float does not overflow.
  static constexpr float headroom = 1 << 20;
  static __device__ Cell<T> cell(Pixel pixel) { return reinterpret<Cell<T>>(pack_texel<T>(pixel)); }

  __device__ Cell<T> lift(Cell<T> texel) const {
    return cell(
        add_weighted({}, 1 / headroom, filter.by_alpha ? premultiplied(texel[0]) : texel[0]));
  }
  static __device__ Cell<T> join(Cell<T> a, Cell<T> b) { return cell(add_weighted(a[0], 1, b[0])); }
  template <class Original>
  __device__ PackedRun<T> finish(const PackedRun<T>& sums, Original original) const {
    Pixel means[run_texels<T>];
#pragma unroll
    for (int i = 0; i < run_texels<T>; ++i) {
      means[i] = filter.mean(std::array{sums[i].r, sums[i].g, sums[i].b, sums[i].a});
      const float colour_gain = filter.by_alpha ? 1 : headroom;
      means[i] = means[i].map([=](float mean) { return mean * colour_gain; });
      means[i].a *= headroom;
    }
    return use_means<T>(filter.use, means, filter.by_alpha, original);
  }

  Box filter;
};

template <class T>
void launch_float_box(const Box& filter, const KernelJob& job) {
  if (std::max(filter.size.width, filter.size.height) >= group_rows)
    return launch_both_ways<T>(FloatSum<T>{filter}, filter, job);
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), small_tile);
    launch(small_windows_kernel<FloatSum<T>, T>, {tiling.count}, job.stream, FloatSum<T>{filter},
           Columns<T>{{job.input, filter.border}, filter.size.height, true, band.region(), {}},
           band, tiling);
  });
}

template <bool Largest, class T>
struct Extreme {
  static __device__ Cell<T> lift(Cell<T> cell) { return cell; }
  static __device__ Cell<T> join(Cell<T> a, Cell<T> b) { return a.template extreme<Largest>(b); }
  template <class Original>
  __device__ PackedRun<T> finish(const PackedRun<T>& best, Original original) const {
    return has_alpha ? best.with_alpha_of(original()) : best;
  }

  bool has_alpha;
};

}  // namespace

void launch_running_window(const Box& filter, const KernelJob& job) {
  if (job.input.channels == 1) return launch_float_box<Texel<float, 1>>(filter, job);
  launch_float_box<Texel<float, 4>>(filter, job);
}

void launch_running_window(const Morphology& filter, const KernelJob& job) {
  // Padding is opaque, but a border of zeros is not.
  const bool has_alpha = job.input.shape.format.alpha || filter.border == Border::zero;
  with_texel_type(job.input, [&]<class T>() {
    if (filter.largest) return launch_both_ways<T>(Extreme<true, T>{has_alpha}, filter, job);
    launch_both_ways<T>(Extreme<false, T>{has_alpha}, filter, job);
  });
}

}  // namespace warplight
