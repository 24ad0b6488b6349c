// Medians too large for a network.
//
// - 8-bit: a thread runs down a column with a histogram in shared memory (Huang). A step adds one
//   row of the window and drops one, so the cost grows with the side and not with the area. It is
//   bound by shared memory.
// - Deeper: a histogram would not fit, so the median's key is found a bit at a time.

#include "core/ops/median.h"
#include "kernels/access/by_pixel.cuh"
#include "kernels/access/walk.cuh"

namespace warplight {
namespace {

constexpr int largest_median = 63;

/// One thread's counts of the samples in its window, each of `Bits`. A thread's words are all in
/// its own bank.
template <int Bits>
class Histogram {
  static constexpr int word_counts = 32 / Bits;
  static constexpr std::uint32_t largest = (1U << Bits) - 1;

 public:
  static constexpr std::size_t warp_bytes = 256 * Bits / 8 * warp_threads;

  __device__ explicit Histogram(std::byte* memory)
      : words_(reinterpret_cast<std::uint32_t*>(memory) + threadIdx.x) {
#pragma unroll 16
    for (int i = 0; i < 256 / word_counts; ++i) words_[i * warp_threads] = 0;
  }

  /// Counts the first `Count` bytes of a word. Nobody else has these counts. An atomic is used
  /// because it need not wait for the old one.
  template <int Change, int Count>
  __device__ __forceinline__ void count(std::uint32_t values) {
    constexpr std::uint32_t ones = 0x01010101;
    const std::uint32_t firsts = values & ones * (256 - word_counts);
    const std::uint32_t shifts = (values & ones * (word_counts - 1)) * Bits;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const unsigned offset = __dp4a(firsts, 4U * warp_threads / word_counts << 8 * i, 0U);
      atomicAdd(reinterpret_cast<std::uint32_t*>(reinterpret_cast<std::byte*>(words_) + offset),
                __funnelshift_l(0, static_cast<unsigned>(Change), shifts >> 8 * i));
    }
    // Halved, each value has a spare bit, which is left set unless it is less than `first_`.
    const std::uint32_t kept = ((values >> 1 | ones * 0x80) - ones * (first_ / 2));
    below_ += Change * __popc(~kept & ones * 0x80 >> 8 * (4 - Count));
  }

  /// It moves a group of values at a time from where the last median lay.
  __device__ __forceinline__ unsigned value_of_rank(int rank) {
    std::uint32_t counts[group / word_counts];
    const auto read_group = [&] {
      std::uint32_t sums = 0;
#pragma unroll
      for (int i = 0; i < group / word_counts; ++i)
        sums += counts[i] = words_[(first_ / word_counts + i) * warp_threads];
      return static_cast<int>(sums * (~0U / largest) >> (32 - Bits));
    };
    for (;;) {
      const bool down = below_ > rank;
      if (down) first_ -= group;
      const int within = read_group();
      if (down) below_ -= within;
      if (below_ <= rank && rank < below_ + within) break;
      if (!down) {
        below_ += within;
        first_ += group;
      }
    }
    unsigned value = first_;
    int left = rank - below_;
#pragma unroll
    for (int i = 0; i < group - 1; ++i) {
      left -= counts[i / word_counts] >> i % word_counts * Bits & largest;
      value += left >= 0;
    }
    return value;
  }

 private:
  static constexpr int group = 8;

  std::uint32_t* words_;
  unsigned first_ = 128;
  int below_ = 0;  ///< How many samples are less than `first_`.
};

/// A lane has one colour of one column.
template <class T>
struct HistogramStrip {
  using Stream = RowStream<T, 2 * warp_threads + largest_median, 1, 1, 2>;
  static constexpr int colours = T::channels == 1 ? 1 : 3;
  static constexpr int width = warp_threads / colours;
  static constexpr int pitch(int size) { return Tile<T>::pitch_for(width + size + 8); }
};

template <class T, int Bits>
__global__ void __launch_bounds__(warp_threads)
    histogram_kernel(const int size, const __grid_constant__ BorderedTexels<T> source,
                     const __grid_constant__ Target output, const Tiling tiling) {
  using S = HistogramStrip<T>;
  const int reach = size / 2;
  Rect tile = tiling.tile();
  tile.height = min(tile.height, output.region().bottom() - tile.y);
  if (tile.right() <= output.region().x) return;
  const Rect read = tile.grown(reach, reach);
  const Rect strip = Rect::between(read.x & -vector_texels<T>, read.y, read.right(), read.bottom());
  std::byte* streams = shared_memory() + Histogram<Bits>::warp_bytes;
  typename S::Stream entering(streams, source, strip, S::pitch(size), reach);
  // Past the region the two streams hold different leftovers, which would corrupt the counts.
  const int x = std::clamp<int>(tile.x + min(threadIdx.x / S::colours, S::width - 1),
                                output.region().x, output.region().right() - 1);
  const int colour = threadIdx.x % S::colours;
  Histogram<Bits> histogram(shared_memory());
  const auto count_row = [&]<int Change>(const Staged<T>& row) {
    const T* first = row.at(x - reach, row.rect.y);
    const auto four = [&](int i) {
      if constexpr (T::channels == 1) {
        const int skipped = (x - reach) & 3;
        const auto* words = reinterpret_cast<const std::uint32_t*>(first - skipped) + i;
        return __funnelshift_r(words[0], words[1], 8 * skipped);
      } else {
        const auto* samples = reinterpret_cast<const std::uint8_t*>(first + 4 * i) + colour;
        return pack_bytes(samples[0], samples[4], samples[8], samples[12]);
      }
    };
    const std::uint32_t rest = four(size / 4);
    walk<2>(size / 4, four,
            [&](int, std::uint32_t values) { histogram.template count<Change, 4>(values); });
    size % 4 == 1 ? histogram.template count<Change, 1>(rest)
                  : histogram.template count<Change, 3>(rest);
  };

  for (int i = 1; i < size; ++i) count_row.template operator()<1>(entering.next());
  typename S::Stream leaving(streams + S::Stream::bytes_for(S::pitch(size)), source, strip,
                             S::pitch(size), reach);
  for (int y = tile.y; y < tile.bottom(); ++y) {
    const std::uint32_t alpha = T::channels == 4 ? source.texel(x, y).bits >> 24 : 0;
    count_row.template operator()<1>(entering.next());
    const unsigned median = histogram.value_of_rank(size * size / 2);
    T result{static_cast<typename T::Bits>(median)};
    if constexpr (T::channels == 4) {
      const auto beside = [&](int lanes) { return __shfl_down_sync(all_lanes, median, lanes); };
      result.bits = pack_bytes(median, beside(1), beside(2), alpha);
    }
    if (colour == 0 && threadIdx.x < S::width * S::colours) write(output, x, y, result);
    count_row.template operator()<-1>(leaving.next());
  }
}

template <class T, int Bits>
void launch_histograms(const Median& filter, const KernelJob& job) {
  using S = HistogramStrip<T>;
  const Strips strips{
      S::width, 8 * filter.size, warp_threads,
      Histogram<Bits>::warp_bytes + 2 * S::Stream::bytes_for(S::pitch(filter.size))};
  job.in_bands([&](const Target& band) {
    const Tiling tiling = strips.over(band.region(), histogram_kernel<T, Bits>, job.limits);
    launch(histogram_kernel<T, Bits>, {tiling.count, warp_threads, strips.shared_bytes}, job.stream,
           filter.size, BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

template <Depth depth>
struct Bisection {
  template <class Source>
  __device__ Pixel at(const Source& source, int x, int y) const {
    std::uint32_t keys[3] = {};
    for (std::uint32_t bit = 1U << (8 * sample_bytes(depth) - 1); bit != 0; bit >>= 1) {
      int below[3] = {};
      for (int v = y - size / 2; v <= y + size / 2; ++v) {
        for (int u = x - size / 2; u <= x + size / 2; ++u) {
          const Pixel pixel = source(u, v);
#pragma unroll
          for (int c = 0; c < 3; ++c) below[c] += key(pixel.channel(c)) < (keys[c] | bit);
        }
      }
#pragma unroll
      for (int c = 0; c < 3; ++c) keys[c] |= below[c] <= size * size / 2 ? bit : 0;
    }
    return {sample_of_key(keys[0], depth), sample_of_key(keys[1], depth),
            sample_of_key(keys[2], depth), source(x, y).a};
  }

  static __device__ std::uint32_t key(float sample) {
    return depth == Depth::f32 ? key_of(sample, depth) : low_bits(sample) & 0xFFFF;
  }

  int size;
  Border border;
};

}  // namespace

void launch_filter(const Median& filter, const KernelJob& job) {
  if (launch_median_network(filter, job)) return;
  with_texel_type(job.input, [&]<class T>() {
    constexpr Depth depth = depth_of<typename T::Sample>;
    if constexpr (depth == Depth::u8) {
      // Smaller counts let twice as many warps share a multiprocessor.
      filter.size* filter.size < 256 ? launch_histograms<T, 8>(filter, job)
                                     : launch_histograms<T, 16>(filter, job);
    } else {
      launch_tiled<T>(Bisection<depth>{filter.size, filter.border}, filter.size / 2, job);
    }
  });
}

}  // namespace warplight
