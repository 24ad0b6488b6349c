// Sums and extremes of a whole image, for `measure` and `normalize`. They are bound by memory.
//
// A block takes a long stretch of the region, so that each thread gathers hundreds of samples in
// its registers before its warp adds them up.

#include "core/ops/measuring/measure.h"
#include "core/ops/normalize.h"
#include "kernels/access/writer.cuh"
#include "kernels/statistics/fetching.cuh"

namespace warplight {
namespace {

using Count = unsigned long long;

/// A region's runs of texels, row by row, in equal shares for the blocks.
template <class T>
struct Shares {
  static constexpr int run = run_texels<T>;

  Shares(Rect rect, const DeviceLimits& limits)
      : region(rect),
        left(rect.x & -run),
        across(divide_up(rect.right() - left, run)),
        runs(across * rect.height) {
    constexpr unsigned blocks_resident = 4;
    constexpr unsigned longest = RunningSums::capacity / run * block_threads;
    each = round_up<unsigned>(
        std::min(divide_up(runs, blocks_resident * limits.multiprocessors), longest),
        block_threads);
    blocks = divide_up(runs, each);
  }

  /// Calls `use(texels, is_chosen)` for each of this thread's runs. `is_chosen(i)` is false if
  /// texel i lies outside the region, or the mask is black there.
  template <class Use>
  __device__ __forceinline__ void visit(const Rows& rows, const Rows& mask, Use use) const {
    constexpr int batch = sizeof(T) <= 4 ? 4 : 2;
    using Chosen = Packed<Gray8, run>;
    const unsigned end = min(runs, (blockIdx.x + 1) * each);
    for (unsigned first = blockIdx.x * each + threadIdx.x; first < end;
         first += batch * block_threads) {
      PackedRun<T> texels[batch];
      Chosen chosen[batch];
      int columns[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const unsigned index = min(first + i * block_threads, end - 1);
        const int x = columns[i] = left + index % across * run;
        const int y = region.y + index / across;
        texels[i] = load_run<T>(rows, x, y);
        memset(&chosen[i], 1, sizeof(Chosen));
        if (mask.data != nullptr) chosen[i] = load_vector<Chosen>(texel_at<Gray8>(mask, x, y));
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (first + i * block_threads >= end) return;
        if (columns[i] < region.x || columns[i] + run > region.right()) {
#pragma unroll
          for (int k = 0; k < run; ++k) {
            if (!region.contains(columns[i] + k, region.y))
              chosen[i].word[k / 4] &= ~(0xFFU << (k % 4 * 8));
          }
        }
        use(texels[i], [&](int k) { return (chosen[i].word[k / 4] >> (k % 4 * 8) & 0xFF) != 0; });
      }
    }
  }

  Rect region;
  int left;
  unsigned across;
  unsigned runs;
  unsigned each = 0;
  unsigned blocks = 0;
};

/// For all of a warp. Lanes that have the same place add to it once between them.
__device__ __noinline__ void add_as_warp(Count* counts, int place, Count amount) {
  for (unsigned waiting; (waiting = __ballot_sync(all_lanes, amount != 0)) != 0;) {
    const int common = __shfl_sync(all_lanes, place, __ffs(waiting) - 1);
    Count sum = place == common ? std::exchange(amount, 0) : 0;
#pragma unroll
    for (int step = 1; step < warp_threads; step *= 2) sum += __shfl_xor_sync(all_lanes, sum, step);
    if (threadIdx.x % warp_threads == 0) atomicAdd(counts + common, sum);
  }
}

__device__ __forceinline__ void merge_as_warp(Count* counts, Extremes own) {
#pragma unroll
  for (int step = 1; step < warp_threads; step *= 2) {
    own = {fminf(own.least, __shfl_xor_sync(all_lanes, own.least, step)),
           fmaxf(own.greatest, __shfl_xor_sync(all_lanes, own.greatest, step))};
  }
  const int lane = threadIdx.x % warp_threads;
  const auto both = own.as_counts();
  if (lane < Extremes::counts) atomicMax(counts + lane, lane == 0 ? both[0] : both[1]);
}

/// `gather(own)` fills a block's counts, which are then merged into the total.
template <std::size_t Size, std::size_t Maxima, class Gather>
__device__ __forceinline__ void gather_as_block(Count* total, Gather gather) {
  static_assert(Size <= block_threads);
  __shared__ Count own[Size];
  const int i = threadIdx.x;
  if (i < Size) own[i] = 0;
  __syncthreads();
  gather(own);
  __syncthreads();
  if (i >= Size || own[i] == 0) return;
  i + Maxima < Size ? atomicAdd(total + i, own[i]) : atomicMax(total + i, own[i]);
}

template <class T>
constexpr bool is_float = std::is_same_v<typename T::Sample, float>;

template <class T, int Channels>
__global__ void __launch_bounds__(block_threads)
    sums_kernel(const __grid_constant__ Rows input, const __grid_constant__ Rows mask,
                const Shares<T> shares, Count* total) {
  gather_as_block<Measure::layout.size, Measure::layout.maxima>(total, [&](Count* own) {
    RunningSums sums[Channels];
    Extremes extremes[Channels];
    shares.visit(input, mask, [&](const PackedRun<T>& texels, auto is_chosen) {
#pragma unroll
      for (int i = 0; i < run_texels<T> * Channels; ++i) {
        const int c = i % Channels;
        const float sample = texels[i / Channels].channel(c);
        if (!is_chosen(i / Channels) || (is_float<T> && !is_finite(sample))) continue;
        extremes[c].add_finite(sample);
        if constexpr (is_float<T>) {
          sums[c].add_float(sample, [&](int place, Count amount) {
            atomicAdd(own + c * SumPlaces::end + place, amount);
          });
        } else {
          sums[c].add_whole(low_bits(sample) & 0xFFFF);
        }
      }
    });
#pragma unroll
    for (int c = 0; c < Channels; ++c) {
      sums[c].flush(
          [&](int place, Count amount) { add_as_warp(own + c * SumPlaces::end, place, amount); });
      merge_as_warp(own + Measure::first_extreme + c * Extremes::counts, extremes[c]);
    }
  });
}

template <class T>
__global__ void __launch_bounds__(block_threads)
    extremes_kernel(const __grid_constant__ Rows input, const Shares<T> shares, Count* total) {
  gather_as_block<Extremes::counts, Extremes::counts>(total, [&](Count* own) {
    constexpr int colours = std::min(T::channels, 3);
    Extremes extremes;
    shares.visit(input, {}, [&](const PackedRun<T>& texels, auto is_chosen) {
#pragma unroll
      for (int i = 0; i < run_texels<T> * colours; ++i) {
        const float sample = texels[i / colours].channel(i % colours);
        if (is_chosen(i / colours) && (!is_float<T> || is_finite(sample)))
          extremes.add_finite(sample);
      }
    });
    merge_as_warp(own, extremes);
  });
}

constexpr int stretch_rows = 4;

/// Given counts, each block first settles the filter by them.
template <class T>
__global__ void __launch_bounds__(block_threads)
    stretch_kernel(const Normalize filter, const std::uint64_t* counts,
                   const __grid_constant__ Rows input, const __grid_constant__ Target output,
                   const Tiling tiling) {
  __shared__ float terms[2];
  const Rect region = output.region();
  const int x = tiling.tile().x + threadIdx.x % warp_threads * run_texels<T>;
  const int top = tiling.tile().y + threadIdx.x / warp_threads * stretch_rows;
  PackedRun<T> runs[stretch_rows];
#pragma unroll
  for (int row = 0; row < stretch_rows; ++row) {
    runs[row] = load_run<T>(input, min(x, (region.right() - 1) & -run_texels<T>),
                            min(top + row, region.bottom() - 1));
  }
  Normalize settled = filter;
  if (threadIdx.x == 0) {
    if (counts != nullptr) settled.settle(counts);
    terms[0] = settled.scale;
    terms[1] = settled.shift;
  }
  __syncthreads();
  settled.scale = terms[0];
  settled.shift = terms[1];
#pragma unroll
  for (int row = 0; row < stretch_rows; ++row) {
    write(output, x, top + row,
          PackedRun<T>::of([&](int i) { return settled.map(runs[row][i]); }, false)
              .with_alpha_of(runs[row]));
  }
}

}  // namespace

bool reads_packed(const Measure& /*filter*/, Format /*format*/) { return true; }
bool reads_packed(const Normalize& /*filter*/, Format /*format*/) { return true; }

void launch_filter(const Measure& filter, const KernelJob& job) {
  const bool is_part = filter.task == Task::count;
  const Buffer memory = cleared(Measure::layout.size * sizeof(Count), job);
  auto* counts = reinterpret_cast<std::uint64_t*>(memory.get());
  with_texel_type(job.input, [&]<class T>() {
    const Shares<T> shares(is_part ? job.output.region() : job.input.shape.bounds(), job.limits);
    launch(filter.format.alpha ? sums_kernel<T, T::channels>
                               : sums_kernel<T, std::min(T::channels, 3)>,
           {shares.blocks}, job.stream, job.input, filter.mask, shares,
           reinterpret_cast<Count*>(counts));
  });
  const Counts found = fetch(counts, Measure::layout.size, job);
  if (is_part) return Measure::layout.merge(found, job.output.counts);
  job.findings.push_back(finding_of(job.step, filter.table_of(found)));
}

void launch_filter(const Normalize& filter, const KernelJob& job) {
  const Buffer memory =
      filter.task == Task::map ? Buffer() : cleared(Extremes::counts * sizeof(Count), job);
  auto* counts = reinterpret_cast<std::uint64_t*>(memory.get());
  with_texel_type(job.input, [&]<class T>() {
    if (filter.task != Task::map) {
      const Shares<T> shares(
          filter.task == Task::count ? job.output.region() : job.input.shape.bounds(), job.limits);
      launch(extremes_kernel<T>, {shares.blocks}, job.stream, job.input, shares,
             reinterpret_cast<Count*>(counts));
    }
    if (filter.task == Task::count)
      return Normalize::layout.merge(fetch(counts, Extremes::counts, job), job.output.counts);
    const Tiling tiling(job.output.region(), {warp_threads * run_texels<T>,
                                              stretch_rows * block_threads / warp_threads});
    launch(stretch_kernel<T>, {tiling.count}, job.stream, filter, counts, job.input, job.output,
           tiling);
  });
}

}  // namespace warplight
