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

/// Long enough that starting a run costs no more than the run.
constexpr int run_rows(int size) { return std::max(size, 32); }

template <class Sum, class T>
__global__ void columns_kernel(const Box filter, const __grid_constant__ BorderedTexels<T> source,
                               const __grid_constant__ Rows columns, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x;
  if (!columns.window.contains(x, tile.y)) return;
  const int top = tile.y - filter.size / 2;
  Sums<Sum, T::channels> sums{};
  walk(
      filter.size - 1, [&](int i) { return source.texel(x, top + i); },
      [&](int, T texel) { sums.add(texel, filter.by_alpha, 1); });
  walk(
      min(tile.height, columns.window.bottom() - tile.y),
      [&](int i) {
        return Run<T, 2>{{source.texel(x, top + i + filter.size - 1), source.texel(x, top + i)}};
      },
      [&](int i, Run<T, 2> ends) {
        sums.add(ends.at[0], filter.by_alpha, 1);
        *texel_at<decltype(sums)>(columns, x, tile.y + i) = sums;
        sums.add(ends.at[1], filter.by_alpha, ~Sum{0});
      });
}

/// A warp's share of a row, long for the same reason.
constexpr int run_columns = 8192;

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
  // The run starts from an empty window, far enough left that the window is full at the tile.
  const int start = tile.x - round_up(filter.size, warp_threads);
  const int ahead = filter.size - 1 - filter.size / 2;
  using Column = Sums<Sum, T::channels>;
  const auto ends_at = [&](int x) {
    return Run<Column, 2>{
        {columns.texel(x + ahead, y),
         x - filter.size >= start ? columns.texel(x + ahead - filter.size, y) : Column{}}};
  };
  Total carried[T::channels] = {};
  auto next = ends_at(start + lane);
  for (int x = start + lane; x - lane < min(tile.right(), output.region().right());
       x += warp_threads) {
    const Column entering = next.at[0];
    const Column leaving = next.at[1];
    next = ends_at(x + warp_threads);  // Loaded while this scan runs.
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
    if (x < tile.x || !output.region().contains(x, y)) continue;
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
    const Plane columns = layout.in(job.pool.acquire(layout.bytes()));
    const Tiling down(columns.rows.window, {threads, run_rows(filter.size)});
    launch(columns_kernel<Sum, T>, {down.count, threads}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, columns.rows, down);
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
