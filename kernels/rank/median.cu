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

/// One thread's counts of the samples in its window. Two share a word, and a thread's words are all
/// in its own bank.
class Histogram {
 public:
  static constexpr std::size_t warp_bytes = 256 * sizeof(std::uint16_t) * warp_threads;

  __device__ explicit Histogram(std::byte* memory)
      : words_(reinterpret_cast<std::uint32_t*>(memory) + threadIdx.x) {
#pragma unroll 16
    for (int i = 0; i < 128; ++i) words_[i * warp_threads] = 0;
  }

  /// Nobody else has these counts. An atomic is used because it need not wait for the old one.
  template <int Change>
  __device__ __forceinline__ void count(unsigned value) {
    atomicAdd(words_ + value / 2 * warp_threads, (value % 2 * 0xFFFF + 1) * unsigned(Change));
    if (value < first_) below_ += Change;
  }

  /// It moves a group of values at a time from where the last median lay.
  __device__ __forceinline__ unsigned value_of_rank(int rank) {
    std::uint32_t pairs[group / 2];
    const auto read_group = [&] {
      std::uint32_t sums = 0;
#pragma unroll
      for (int i = 0; i < group / 2; ++i)
        sums += pairs[i] = words_[(first_ / 2 + i) * warp_threads];
      return static_cast<int>((sums & 0xFFFF) + (sums >> 16));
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
      left -= i % 2 == 0 ? pairs[i / 2] & 0xFFFF : pairs[i / 2] >> 16;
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
  static constexpr int pitch(int size) { return Tile<T>::pitch_for(width + size); }
};

template <class T>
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
  std::byte* streams = shared_memory() + Histogram::warp_bytes;
  typename S::Stream entering(streams, source, strip, S::pitch(size), reach);
  // Past the region the two streams hold different leftovers, which would corrupt the counts.
  const int x = std::clamp<int>(tile.x + min(threadIdx.x / S::colours, S::width - 1),
                                output.region().x, output.region().right() - 1);
  const int colour = threadIdx.x % S::colours;
  Histogram histogram(shared_memory());
  const auto count_row = [&]<int Change>(const Staged<T>& row) {
    const auto* samples = reinterpret_cast<const std::uint8_t*>(row.at(x - reach, row.rect.y));
    walk<4>(
        size, [&](int i) -> unsigned { return samples[i * T::channels + colour]; },
        [&](int, unsigned value) { histogram.count<Change>(value); });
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

template <class T>
void launch_histograms(const Median& filter, const KernelJob& job) {
  using S = HistogramStrip<T>;
  const Strips strips{S::width, 8 * filter.size, warp_threads,
                      Histogram::warp_bytes + 2 * S::Stream::bytes_for(S::pitch(filter.size))};
  job.in_bands([&](const Target& band) {
    const Tiling tiling = strips.over(band.region(), histogram_kernel<T>, job.limits);
    launch(histogram_kernel<T>, {tiling.count, warp_threads, strips.shared_bytes}, job.stream,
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
      launch_histograms<T>(filter, job);
    } else {
      launch_tiled<T>(Bisection<depth>{filter.size, filter.border}, filter.size / 2, job);
    }
  });
}

}  // namespace warplight
