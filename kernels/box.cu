// Square windows whose cost does not grow with their size: box, the adaptive mean, and large
// rectangles of morphology. They are bound by memory.
//
// Integer sums are exact, so they can run: each window is the last one, plus what enters and less
// what leaves. Threads run down the columns, and then a warp runs along each row with a scan.
// Floats and extremes cannot be subtracted, and take the running window.

#include "kernels/cell.cuh"
#include "kernels/running_window.cuh"

namespace warplight {
namespace {

template <class Sum, int Channels>
struct alignas(Channels == 1 ? sizeof(Sum) : 16) Sums {
  template <class T>
  __device__ __forceinline__ void add(T texel, bool by_alpha, Sum sign) {
    const auto samples = reinterpret<Run<typename T::Sample, Channels>>(texel);
    const Sum weight = by_alpha ? sign * samples.at[Channels - 1] : sign;
#pragma unroll
    for (int c = 0; c < Channels; ++c) at[c] += samples.at[c] * (c < 3 ? weight : sign);
  }

  Sum at[Channels];
};

/// A thread runs down this many rows. It takes its first window mostly from the sums of such runs,
/// so starting costs little at any size, and there are always enough threads.
constexpr int run_rows = 32;

/// Row i of `runs` gets the sum of run i, counted from image row `top`.
template <class Sum, class T>
__global__ void runs_kernel(const bool by_alpha, const int top,
                            const __grid_constant__ BorderedTexels<T> source,
                            const __grid_constant__ Rows runs, const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x;
  const int run = tiling.tile().y;
  if (!runs.window.contains(x, run)) return;
  Sums<Sum, T::channels> sums{};
  walk(
      run_rows, [&](int i) { return source.texel(x, top + run * run_rows + i); },
      [&](int, T texel) { sums.add(texel, by_alpha, 1); });
  *texel_at<decltype(sums)>(runs, x, run) = sums;
}

template <class Sum, class T>
__global__ void columns_kernel(const Box filter, const __grid_constant__ BorderedTexels<T> source,
                               const __grid_constant__ Rows runs,
                               const __grid_constant__ Rows columns, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x;
  if (!columns.window.contains(x, tile.y)) return;
  const int top = tile.y - filter.size / 2;
  using Column = Sums<Sum, T::channels>;
  const int first_run = (tile.y - columns.window.y) / run_rows;
  const int whole_runs = (filter.size - 1) / run_rows;
  Column sums{};
  walk(
      whole_runs, [&](int i) { return *texel_at<const Column>(runs, x, first_run + i); },
      [&](int, Column run) {
#pragma unroll
        for (int c = 0; c < T::channels; ++c) sums.at[c] += run.at[c];
      });
  walk((filter.size - 1) % run_rows,
       [&](int i) { return source.texel(x, top + whole_runs * run_rows + i); },
       [&](int, T texel) { sums.add(texel, filter.by_alpha, 1); });
  walk(
      min(tile.height, columns.window.bottom() - tile.y),
      [&](int i) {
        return Run<T, 2>{{source.texel(x, top + i + filter.size - 1), source.texel(x, top + i)}};
      },
      [&](int i, Run<T, 2> ends) {
        sums.add(ends.at[0], filter.by_alpha, 1);
        *texel_at<Column>(columns, x, tile.y + i) = sums;
        sums.add(ends.at[1], filter.by_alpha, ~Sum{0});
      });
}

/// A warp's share of a row: longer than any window, which it must first add up.
constexpr int run_columns = 2048;

template <class Total, class Sum, class T>
__global__ void rows_kernel(const Box filter,
                            const __grid_constant__ BorderedTexels<Sums<Sum, T::channels>> columns,
                            const __grid_constant__ Rows input,
                            const __grid_constant__ Target output, const Tiling tiling) {
  constexpr unsigned all_lanes = ~0U;
  const Rect tile = tiling.tile();
  const int lane = threadIdx.x % warp_threads;
  const int y = tile.y + threadIdx.x / warp_threads;
  if (y >= output.region().bottom()) return;
  const int ahead = filter.size - 1 - filter.size / 2;
  // The window of the pixel before the first.
  Total carried[T::channels] = {};
  walk(
      divide_up(filter.size - lane, warp_threads),
      [&](int i) { return columns.texel(tile.x - 1 + ahead - lane - i * warp_threads, y); },
      [&](int, Sums<Sum, T::channels> column) {
#pragma unroll
        for (int c = 0; c < T::channels; ++c) carried[c] += column.at[c];
      });
#pragma unroll
  for (Total& sum : carried) {
    for (int step = 1; step < warp_threads; step *= 2) sum += __shfl_xor_sync(all_lanes, sum, step);
  }
  for (int x = tile.x + lane; x - lane < min(tile.right(), output.region().right());
       x += warp_threads) {
    const auto entering = columns.texel(x + ahead, y);
    const auto leaving = columns.texel(x + ahead - filter.size, y);
    std::array<std::uint64_t, 4> sums{};
#pragma unroll
    for (int c = 0; c < T::channels; ++c) {
      if (c == 3 && !filter.by_alpha) break;
      Total sum = Total{entering.at[c]} - leaving.at[c];
#pragma unroll
      for (int step = 1; step < warp_threads; step *= 2) {
        const Total before = __shfl_up_sync(all_lanes, sum, step);
        if (lane >= step) sum += before;
      }
      sums[c] = sum += carried[c];
      carried[c] = __shfl_sync(all_lanes, sum, warp_threads - 1);
    }
    if (!output.region().contains(x, y)) continue;
    Pixel result = filter.mean(sums);
    if (filter.use.kind != MeanUse::Kind::mean)
      result = filter.use(result, to_pixel(*texel_at<const T>(input, x, y)));
    write(output, x, y, to_texel<T>(result, output.rows.shape.format.alpha));
  }
}

/// `Sum` holds a column's sum, and `Total` a window's.
template <class Total, class Sum, class T>
void launch_running_sums(const Box& filter, const KernelJob& job) {
  using Column = Sums<Sum, T::channels>;
  constexpr int threads = 128;
  job.in_bands(job.pass.stages[0].arithmetic(), sizeof(Column), [&](const Target& band) {
    const Rect region = band.region();
    const Rect read = job.pass.needs(region);
    const DeviceLayout layout({job.input.shape.size, {Depth::f32}},
                              {read.x, region.y, read.width, region.height},
                              sizeof(Column) / sizeof(float));
    const Tiling down(layout.rows.window, {threads, run_rows});
    const int run_count = divide_up(region.height, run_rows) + filter.size / run_rows;
    const DeviceLayout run_layout(layout.rows.shape, {read.x, 0, read.width, run_count},
                                  layout.rows.channels);
    const Buffer memory = job.pool.acquire(layout.bytes() + run_layout.bytes());
    const Plane columns = layout.in(memory);
    const Rows runs = run_layout.in({memory, memory.get() + layout.bytes()}).rows;
    const BorderedTexels<T> source{job.input, filter.border};
    if (filter.size > run_rows) {
      const Tiling each_run(runs.window, {threads, 1});
      launch(runs_kernel<Sum, T>, {each_run.count, threads}, job.stream, filter.by_alpha,
             region.y - filter.size / 2, source, runs, each_run);
    }
    launch(columns_kernel<Sum, T>, {down.count, threads}, job.stream, filter, source, runs,
           columns.rows, down);
    const Tiling across(region, {run_columns, threads / warp_threads});
    launch(rows_kernel<Total, Sum, T>, {across.count, threads}, job.stream, filter,
           BorderedTexels<Column>{columns.rows, filter.border}, job.input, band, across);
  });
}

template <class T>
struct FloatSum {
  using Value = T;

  __device__ T lift(T texel) const {
    return filter.by_alpha ? pack_texel<T>(premultiplied(to_pixel(texel))) : texel;
  }
  static __device__ T join(T a, T b) {
    return pack_texel<T>(add_weighted(to_pixel(a), 1, to_pixel(b)));
  }
  __device__ T finish(T sums, T original) const {
    const Pixel sum = to_pixel(sums);
    return to_texel<T>(
        filter.use(filter.mean(std::array{sum.r, sum.g, sum.b, sum.a}), to_pixel(original)),
        has_alpha);
  }

  Box filter;
  bool has_alpha;
};

template <bool Largest, class T>
struct Extreme {
  using Value = T;

  static __device__ T lift(T texel) { return texel; }
  static __device__ T join(T a, T b) {
    if constexpr (sizeof(T) < 4) {
      return (a.bits > b.bits) == Largest ? a : b;
    } else {
      return reinterpret<T>(
          reinterpret<Cell<T>>(a).template extreme<Largest>(reinterpret<Cell<T>>(b)));
    }
  }
  static __device__ T finish(T best, T original) {
    if constexpr (T::channels == 1) {
      return best;
    } else {
      return reinterpret<Cell<T>>(best).with_alpha_of(reinterpret<Cell<T>>(original)).at[0];
    }
  }
};

}  // namespace

void launch_filter(const Box& filter, const KernelJob& job) {
  using std::uint32_t, std::uint64_t;
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (std::is_same_v<typename T::Sample, float>) {
      launch_running_window<T>(FloatSum<T>{filter, job.input.shape.format.alpha}, filter.size,
                               filter.border, job);
    } else if constexpr (sizeof(typename T::Sample) == 1) {
      if (!filter.by_alpha) return launch_running_sums<uint32_t, uint32_t, T>(filter, job);
      if constexpr (T::channels == 4) launch_running_sums<uint64_t, uint32_t, T>(filter, job);
    } else {
      if (!filter.by_alpha) return launch_running_sums<uint64_t, uint32_t, T>(filter, job);
      if constexpr (T::channels == 4) launch_running_sums<uint64_t, uint64_t, T>(filter, job);
    }
  });
}

void launch_rectangle(const Morphology& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() {
    if (filter.largest)
      return launch_running_window<T>(Extreme<true, T>{}, filter.size, filter.border, job);
    launch_running_window<T>(Extreme<false, T>{}, filter.size, filter.border, job);
  });
}

}  // namespace warplight
