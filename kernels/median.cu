// Medians are bound by comparisons, so each range of sizes takes the method that needs fewest.
//
// - Up to 5: a selection network in registers, on packed samples.
// - Larger, 8-bit: a thread runs down a column with a histogram in shared memory (Huang). A step
// adds
//   one row of the window and drops one, so the cost grows with the side and not with the area.
// - Larger, deep: a histogram would not fit, so the median's key is found a bit at a time.

#include "kernels/by_pixel.cuh"
#include "kernels/cell.cuh"

namespace warplight {
namespace {

constexpr int network_cells = 2 * warp_threads;
constexpr int network_rows = 16;

/// Of more than half of the samples and one more, neither the least nor the greatest can be the
/// median. So both are dropped and one new sample is taken in, until one is left.
template <int Side, class T>
__global__ void __launch_bounds__(block_threads)
    network_kernel(const __grid_constant__ BorderedTexels<T> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int count = Side * Side;
  constexpr int held = count / 2 + 2;
  const Rect tile = tiling.tile();
  const Rect with_halo = tile.grown(Side / 2, Side / 2);
  const Tile<T> input(shared_memory(), source, with_halo);
  const int left = with_halo.x & -Tile<T>::vector_texels;
  const int x = tile.x + threadIdx.x % network_cells * Cell<T>::texels;
  const auto order = [](Cell<T>& low, Cell<T>& high) {
    const Cell<T> least = low.template extreme<false>(high);
    high = low.template extreme<true>(high);
    low = least;
  };
#pragma unroll 1
  for (int y = tile.y + threadIdx.x / network_cells; y < tile.bottom();
       y += block_threads / network_cells) {
    const auto sample = [&](int i) {
      return Cell<T>::load(input.at(left, y + i / Side - Side / 2), x + i % Side - Side / 2 - left);
    };
    Cell<T> cells[held];
#pragma unroll
    for (int i = 0; i < held; ++i) cells[i] = sample(i);
#pragma unroll
    for (int first = 0; first <= held - 3; ++first) {
      // Pairing off first means that each extreme is sought among only half.
      const int half = (held - first + 1) / 2;
#pragma unroll
      for (int i = 0; i < held / 2; ++i) {
        if (i < (held - first) / 2) order(cells[first + i], cells[held - 1 - i]);
      }
#pragma unroll
      for (int i = 1; i < (held + 1) / 2; ++i) {
        if (i < half) order(cells[first], cells[first + i]);
      }
#pragma unroll
      for (int i = 1; i < (held + 1) / 2; ++i) {
        if (i < half) order(cells[held - 1 - i], cells[held - 1]);
      }
      if (held + first < count) cells[held - 1] = sample(held + first);
    }
    write(output, x, y, cells[held - 2].with_alpha_of(sample(count / 2)));
  }
}

template <int Side, class T>
void launch_network(const Median& filter, const KernelJob& job) {
  constexpr Size tile{network_cells * Cell<T>::texels, network_rows};
  // With the word that an unaligned cell reads past the tile.
  const std::size_t shared = Tile<T>::bytes_for(filter.needs(Rect::of(tile)).size()) + 16;
  job.in_bands(job.pass.stages[0].arithmetic(), 0, [&](const Target& band) {
    const Tiling tiling(band.region(), tile);
    launch(network_kernel<Side, T>, {tiling.count, block_threads, shared}, job.stream,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

/// A thread has one channel of one column, and 512 bytes of counts.
constexpr int histogram_threads = 64;

template <class T>
__global__ void __launch_bounds__(histogram_threads)
    histogram_kernel(const int size, const __grid_constant__ BorderedTexels<T> source,
                     const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ std::uint16_t all_counts[256][histogram_threads];
  // The two threads that share a word are in different warps, so no bank is ever in conflict.
  const int own = threadIdx.x % warp_threads * 2 + threadIdx.x / warp_threads;
  const auto counts = [&](int value) -> std::uint16_t& { return all_counts[value][own]; };
  for (int value = 0; value < 256; ++value) counts(value) = 0;

  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x / T::channels;
  const int channel = threadIdx.x % T::channels;
  const int reach = size / 2;
  const Rect window = source.rows.window;
  int median = 0;
  int below = 0;  // How many samples are less than `median`.
  const auto count_row = [&](int y, int change) {
    const auto count = [&](int value) {
      counts(value) += change;
      below += value < median ? change : 0;
    };
    if (window.contains(x - reach, y) && x + reach < window.right()) {
      const auto* samples =
          reinterpret_cast<const std::uint8_t*>(texel_at<T>(source.rows, x - reach, y)) + channel;
#pragma unroll 8
      for (int i = 0; i < size; ++i) count(__ldg(samples + i * T::channels));
    } else {
      for (int i = -reach; i <= reach; ++i)
        count(source.texel(x + i, y).bits >> (8 * channel) & 255);
    }
  };

  for (int y = tile.y - reach; y < tile.y + reach; ++y) count_row(y, 1);
  for (int y = tile.y; y < min(tile.bottom(), output.region().bottom()); ++y) {
    count_row(y + reach, 1);
    const int rank = size * size / 2;
    while (below > rank) below -= counts(--median);
    while (below + counts(median) <= rank) below += counts(median++);
    T result{static_cast<typename T::Bits>(median)};
    if constexpr (T::channels == 4) {
      const auto beside = [&](int lanes) { return __shfl_down_sync(~0U, median, lanes); };
      result.bits = pack_bytes(median, beside(1), beside(2), source.texel(x, y).bits >> 24);
    }
    if (channel == 0) write(output, x, y, result);
    count_row(y - reach, -1);
  }
}

template <class T>
void launch_histograms(const Median& filter, const KernelJob& job) {
  job.in_bands(job.pass.stages[0].arithmetic(), 0, [&](const Target& band) {
    const Tiling tiling(band.region(),
                        {histogram_threads / T::channels, std::max(2 * filter.size, 64)});
    launch(histogram_kernel<T>, {tiling.count, histogram_threads}, job.stream, filter.size,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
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
  with_texel_type(job.input, [&]<class T>() {
    if (filter.size == 3) return launch_network<3, T>(filter, job);
    if (filter.size == 5) return launch_network<5, T>(filter, job);
    constexpr Depth depth = depth_of<typename T::Sample>;
    if constexpr (depth == Depth::u8) {
      launch_histograms<T>(filter, job);
    } else {
      launch_tiled<T>(Bisection<depth>{filter.size, filter.border}, filter.size / 2, job);
    }
  });
}

}  // namespace warplight
