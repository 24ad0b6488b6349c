// The box and the adaptive mean on integer samples, at a cost that does not grow with their size.
// They are bound by integer arithmetic.
//
// Integer sums are exact, so they can run. A block goes down a wide strip. Each thread keeps the
// sums of a few columns, to which it adds the row that enters and from which it takes the row that
// leaves. A scan along the row then makes each window the difference of two running totals. Those
// may wrap round, since only the difference has to fit.

#include "core/ops/approximate.h"
#include "core/ops/box.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/walk.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/mean_use.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

/// Blackwell's code needs more than the 64 registers that each of 1024 threads could have.
#if __CUDA_ARCH__ >= 1000
constexpr int most_threads_on_words = 512;
#else
constexpr int most_threads_on_words = 1024;
#endif

/// `Sum` holds a whole window. Four channels are weighted by alpha.
template <class Sum, int Channels>
struct alignas(Channels == 1 ? sizeof(Sum) : 16) Sums {
  using Value = Sum;
  static constexpr int channels = Channels;
  static constexpr int thread_columns = Channels == 1 ? 8 : 4;
  static constexpr int most_threads = sizeof(Sum) == 4 ? most_threads_on_words : 512;

  template <class T>
  static __device__ __forceinline__ Sums of(T texel) {
    const auto samples = reinterpret<Run<typename T::Sample, T::channels>>(texel);
    Sums sums;
#pragma unroll
    for (int c = 0; c < Channels; ++c) {
      sums.at[c] = std::uint32_t{samples.at[c]} * (Channels == 4 && c < 3 ? samples.at[3] : 1U);
    }
    return sums;
  }
  template <class Function>
  __device__ __forceinline__ Sums map(const Sums& other, Function function) const {
    Sums sums;
#pragma unroll
    for (int c = 0; c < Channels; ++c) sums.at[c] = function(at[c], other.at[c]);
    return sums;
  }
  __device__ Sums operator+(const Sums& other) const { return map(other, std::plus<>()); }
  __device__ Sums operator-(const Sums& other) const { return map(other, std::minus<>()); }

  /// The definition's `rounded_quotient` of each, with no division and in no more bits than it
  /// needs.
  __device__ __forceinline__ Pixel mean(Sum count) const {
    using Signed = std::make_signed_t<Sum>;
    const auto quotient = [&](int c, Sum divisor) {
      const Sum sum = at[c < Channels ? c : 0];
      const float floor = __fmaf_rz(static_cast<float>(sum),
                                    reciprocal(static_cast<float>(divisor)), rounding_bias);
      const std::uint32_t estimate = __float_as_uint(floor) - __float_as_uint(rounding_bias);
      const auto excess = static_cast<Signed>(2 * (sum - estimate * divisor) + estimate % 2);
      return floor - (excess > static_cast<Signed>(divisor) ? rounding_bias - 1 : rounding_bias);
    };
    const Sum weight = Channels == 4 ? std::max<Sum>(at[Channels - 1], 1) : count;
    return {quotient(0, weight), quotient(1, weight), quotient(2, weight), quotient(3, count)};
  }

  Sum at[Channels];
};

/// A large window is started from the sums of groups of this many rows.
constexpr int group_rows = 16;
constexpr int largest_ungrouped = 64;

/// Row i of `groups` gets the sum of group i, counted from image row `top`.
template <class S, class T>
__global__ void groups_kernel(const int top, const __grid_constant__ BorderedTexels<T> source,
                              const __grid_constant__ Rows groups, const Tiling tiling) {
  const int x = tiling.tile().x + 4 * threadIdx.x;
  const int group = tiling.tile().y;
  if (x >= groups.window.right()) return;
  Run<S, 4> sums{};
  walk<8>(
      group_rows,
      [&](int i) {
        const int y = source.row(top + group * group_rows + i);
        using Words = WordsOf<Run<T, 4>>;
        return y == outside_image ? Words{} : load_vector<Words>(texel_at<T>(source.rows, x, y));
      },
      [&](int, auto words) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          sums.at[i] = sums.at[i] + S::of(reinterpret<Run<T, 4>>(words).at[i]);
        }
      });
  *reinterpret_cast<Run<S, 4>*>(texel_at<S>(groups, x, group)) = sums;
}

/// A thread's columns. They start at any offset and may be reflected, so each is loaded alone.
template <int Count>
struct OwnColumns {
  template <class Value>
  __device__ __forceinline__ auto load(const Rows& rows, int y) const {
    struct {
      Value at[Count];
    } values{};
    if (y == outside_image) return values;
    const Value* row = texel_at<const Value>(rows, 0, y);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (x[i] != outside_image) values.at[i] = row[x[i]];
    }
    return values;
  }

  int x[Count];
};

/// Turns each thread's columns into running totals from the start of its warp.
template <class S, int Count>
__device__ __forceinline__ void scan(const S (&columns)[Count], S (&totals)[Count]) {
  S own = columns[0];
#pragma unroll
  for (int i = 1; i < Count; ++i) own = own + columns[i];
#pragma unroll
  for (int step = 1; step < warp_threads; step *= 2) {
    const bool has_one = threadIdx.x % warp_threads >= step;
    own = own.map(own, [&](auto sum, auto) {
      const auto before = __shfl_up_sync(all_lanes, sum, step);
      return has_one ? sum + before : sum;
    });
  }
  totals[Count - 1] = own;
#pragma unroll
  for (int i = Count - 1; i > 0; --i) totals[i - 1] = totals[i] - columns[i];
}

template <class S, class T>
__global__ void __launch_bounds__(S::most_threads)
    box_kernel(const Box filter, const int* is_needed,
               const __grid_constant__ BorderedTexels<T> source,
               const __grid_constant__ Rows groups, const __grid_constant__ Target output,
               const Tiling tiling) {
  if (is_needed != nullptr && *is_needed == 0) return;
  constexpr int count = S::thread_columns;
  constexpr int warp_columns = count * warp_threads;
  const int width = filter.size.width;
  const int height = filter.size.height;
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x * count;
  const int top = tile.y - height / 2;
  // A thread's own totals end just before the windows of its results begin.
  OwnColumns<count> own;
#pragma unroll
  for (int i = 0; i < count; ++i) own.x[i] = source.column(x + i - width / 2 - 1);
  const auto row = [&](int y) { return own.template load<T>(source.rows, source.row(y)); };

  S columns[count] = {};
  const int grouped = height > largest_ungrouped ? (height - 1) / group_rows : 0;
  const int first_group = (tile.y - output.region().y) / group_rows;
  walk<1>(
      grouped, [&](int i) { return own.template load<S>(groups, first_group + i); },
      [&](int, const auto& sums) {
#pragma unroll
        for (int i = 0; i < count; ++i) columns[i] = columns[i] + sums.at[i];
      });
  walk<sizeof(T) <= 4 ? 4 : 2>(
      height - 1 - grouped * group_rows, [&](int i) { return row(top + grouped * group_rows + i); },
      [&](int, const auto& texels) {
#pragma unroll
        for (int i = 0; i < count; ++i) columns[i] = columns[i] + S::of(texels.at[i]);
      });

  // Column i of thread t is at [i][t], so that a warp's lie side by side.
  S* const shared = reinterpret_cast<S*>(shared_memory());
  const S* const warp_totals =
      shared + (count - 1) * blockDim.x + (threadIdx.x | (warp_threads - 1));
  auto entering = row(top + height - 1);
  decltype(entering) leaving{};
#pragma unroll 1
  for (int y = tile.y; y < min(tile.bottom(), output.region().bottom()); ++y) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      columns[i] = columns[i] + S::of(entering.at[i]) - S::of(leaving.at[i]);
    }
    entering = row(y - height / 2 + height);
    leaving = row(y - height / 2);
    S totals[count];
    scan(columns, totals);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < count; ++i) shared[i * blockDim.x + threadIdx.x] = totals[i];
    __syncthreads();
    if (x >= min(tile.right(), output.region().right())) continue;

    S whole_warps{};
    const int warps = width / warp_columns;
#pragma unroll 1
    for (int i = 0; i < warps; ++i) whole_warps = whole_warps + warp_totals[i * warp_threads];
    const S one_more = warp_totals[warps * warp_threads];
    Pixel means[count];
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const unsigned end = i + width;
      S sums =
          shared[end % count * blockDim.x + end / count + threadIdx.x] - totals[i] + whole_warps;
      if (threadIdx.x % warp_threads * count + i + width % warp_columns >= warp_columns) {
        sums = sums + one_more;
      }
      means[i] = sums.mean(width * height);
    }
    write(output, x, y, use_means<T>(filter.use, means, S::channels == 4, [&] {
            return load_vector<Packed<T, count>>(texel_at<T>(source.rows, x, y));
          }));
  }
}

/// Equal strips, each several times as wide as its halo where a block can be.
template <class S, class T>
Strips strips_for(Size size, int width, const DeviceLimits& limits) {
  constexpr int count = S::thread_columns;
  constexpr int warp_columns = count * warp_threads;
  cudaFuncAttributes kernel{};
  check(cudaFuncGetAttributes(&kernel, box_kernel<S, T>), "sizing a launch");
  const int widest = std::min<int>(kernel.maxThreadsPerBlock * count,
                                   limits.shared_bytes / sizeof(S) / warp_columns * warp_columns);
  const int wanted =
      std::min(round_up(std::max(8 * size.width, 4 * warp_columns), warp_columns), widest);
  const int strips = divide_up(width, (wanted - size.width) & -count);
  const int each = round_up(divide_up(width, strips), count);
  const int columns = round_up(each + size.width, warp_columns);
  return {each, 4 * std::min(size.height, largest_ungrouped) + group_rows,
          static_cast<unsigned>(columns / count), columns * sizeof(S),
          size.height > largest_ungrouped ? group_rows : 1};
}

/// Given a flag in device memory, it does nothing unless that is set.
template <class S, class T>
void launch_as(const Box& filter, const KernelJob& job, const int* is_needed = nullptr) {
  const BorderedTexels<T> source{job.input, filter.border};
  job.in_bands(job.cost, sizeof(S) / group_rows + 1, [&](const Target& band) {
    const Rect region = band.region();
    OwnedRows groups;
    if (filter.size.height > largest_ungrouped) {
      constexpr int threads = 128;
      const Rect window = job.input.window;
      const DeviceLayout layout(
          {job.input.shape.size, {Depth::f32}},
          {window.x, 0, window.width, divide_up(region.height + filter.size.height, group_rows)},
          sizeof(S) / sizeof(float));
      groups = layout.in(job.pool.acquire(layout.bytes()));
      const Tiling tiling(groups.rows.window, {4 * threads, 1});
      launch(groups_kernel<S, T>, {tiling.count, threads}, job.stream,
             region.y - filter.size.height / 2, source, groups.rows, tiling);
    }
    const Strips strips =
        strips_for<S, T>(filter.size, region.right() - (region.x & -column_alignment), job.limits);
    const Tiling tiling = strips.over(region, box_kernel<S, T>, job.limits);
    launch(box_kernel<S, T>, {tiling.count, strips.threads, strips.shared_bytes}, job.stream,
           filter, is_needed, source, groups.rows, band, tiling);
  });
}

template <int Channels, class T>
void launch_with(const Box& filter, const KernelJob& job) {
  constexpr double most = Channels == 4 ? double{T::full} * T::full : T::full;
  constexpr double most_in_a_word = std::numeric_limits<std::uint32_t>::max();
  constexpr double largest_window = 1001 * 1001;
  if constexpr (most * largest_window > most_in_a_word) {
    if (most * static_cast<double>(filter.size.area()) > most_in_a_word) {
      return launch_as<Sums<std::uint64_t, Channels>, T>(filter, job);
    }
  }
  if constexpr (4 * most < most_in_a_word) launch_as<Sums<std::uint32_t, Channels>, T>(filter, job);
}

}  // namespace

void launch_filter(const Box& filter, const KernelJob& job) {
  if (suits_tensor_box(filter, job.input.shape.format)) {
    if (!filter.by_alpha) return launch_tensor_box(filter, nullptr, job);
    // Most images that have alpha are opaque. The others show it early, as a rule.
    const Buffer flag = job.pool.acquire(sizeof(int));
    auto* translucent = reinterpret_cast<int*>(flag.get());
    check(cudaMemsetAsync(translucent, 0, sizeof(int), job.stream), "clearing a flag");
    launch_tensor_box(filter, translucent, job);
    return launch_as<Sums<std::uint32_t, 4>, Rgba8>(filter, job, translucent);
  }
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (std::is_same_v<typename T::Sample, float>) {
      launch_running_window(filter, job);
    } else if constexpr (T::channels == 1) {
      launch_with<1, T>(filter, job);
    } else {
      filter.by_alpha ? launch_with<4, T>(filter, job) : launch_with<3, T>(filter, job);
    }
  });
}

}  // namespace warplight
