// Medians up to 9×9, by sorting networks. They are bound by comparisons, so neighbours share them.
//
// A thread runs down a column of words, each of which is two 8-bit or 16-bit samples or one float.
// It sorts each row of the window once, and merges each pair of rows once. Two results in a row
// have all but one of their rows in common, so those are merged once for both, and only as far as
// the few middle values that could still be the median.

#include "core/ops/median.h"
#include "kernels/access/cell.cuh"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/rank/sorting_network.cuh"

namespace warplight {
namespace {

constexpr int largest_side = 9;
constexpr int network_threads = 128;
constexpr int network_rows = 32;

struct HalfWords {
  static __device__ std::uint32_t least(std::uint32_t a, std::uint32_t b) { return __vminu2(a, b); }
  static __device__ std::uint32_t most(std::uint32_t a, std::uint32_t b) { return __vmaxu2(a, b); }
};

struct Keys {
  static __device__ std::uint32_t least(std::uint32_t a, std::uint32_t b) { return min(a, b); }
  static __device__ std::uint32_t most(std::uint32_t a, std::uint32_t b) { return max(a, b); }
};

/// Gives `store(y, word)` the median of `load(x, y)` over each square from row 0 down.
template <class Order, int Side, class Load, class Store>
__device__ __forceinline__ void medians_down(Load load, Store store) {
  constexpr int pairs = Side / 2;
  const auto row = [&](int y) {
    Words<Side> words;
#pragma unroll
    for (int x = 0; x < Side; ++x) words.at[x] = load(x, y);
    return sorted<Order>(words);
  };
  // For the results at y and y + 1, `even[i]` is row y + 2i, and `both[i]` the two rows after it.
  Words<Side> even[pairs + 1];
  Words<2 * Side> both[pairs];
  even[pairs] = row(0);
  Words<Side> odd = row(1);
#pragma unroll 1
  for (int y = 2 - 2 * pairs; y < network_rows; y += 2) {
#pragma unroll
    for (int i = 0; i < pairs; ++i) even[i] = even[i + 1];
#pragma unroll
    for (int i = 0; i + 1 < pairs; ++i) both[i] = both[i + 1];
    even[pairs] = row(y + Side - 1);
    both[pairs - 1] = merged<Order>(odd, even[pairs]);
    odd = row(y + Side);
    if (y < 0) continue;
    const auto common = merged_all<Order, pairs>(both);
    store(y, ranked<Order, Side * Side / 2>(common, even[0]));
    store(y + 1, ranked<Order, Side * Side / 2>(common, odd));
  }
}

/// A word of bytes takes two threads.
template <class T>
constexpr int row_words = sizeof(typename T::Sample) == 1 ? network_threads / 2 : network_threads;
template <class T>
constexpr Size network_tile{4 * row_words<T> / sizeof(T), network_rows};

template <int Side, class T>
__global__ void __launch_bounds__(network_threads)
    network_kernel(const __grid_constant__ BorderedTexels<T> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  constexpr bool floats = std::is_same_v<typename T::Sample, float>;
  constexpr int reach = Side / 2;
  constexpr int width = network_tile<T>.width;
  constexpr int pitch = Tile<T>::pitch_for(width + 2 * reach);
  __shared__ alignas(64) std::uint32_t medians[network_rows][network_threads];
  const Rect tile = tiling.tile();
  const Tile<T> input(shared_memory(), source, tile, {reach, reach});

  const auto* own = reinterpret_cast<const std::uint32_t*>(input.at(tile.x, tile.y - reach)) +
                    threadIdx.x % row_words<T>;
  const std::uint32_t lift =
      static_cast<int>(threadIdx.x) < network_threads - row_words<T> ? 256 : 1;
  medians_down<std::conditional_t<floats, Keys, HalfWords>, Side>(
      [&](int x, int y) {
        const int byte = (x - reach) * static_cast<int>(sizeof(T));
        const std::uint32_t* first = own + y * (pitch * sizeof(T) / 4) + (byte >> 2);
        const std::uint32_t word = __funnelshift_r(first[0], first[1], 8 * (byte & 3));
        return floats ? key_of(__uint_as_float(word), Depth::f32) : word * lift;
      },
      [&](int y, std::uint32_t word) {
        medians[y][threadIdx.x] = floats ? __float_as_uint(sample_of_key(word, Depth::f32)) : word;
      });
  __syncthreads();

  constexpr int runs = width / run_texels<T>;
  for (int i = threadIdx.x; i < runs * network_rows; i += network_threads) {
    const std::uint32_t* words = medians[i / runs] + i % runs * PackedRun<T>::words;
    auto run = load_vector<PackedRun<T>>(words);
    if constexpr (row_words<T> < network_threads) {
      const auto odd = load_vector<PackedRun<T>>(words + row_words<T>);
#pragma unroll
      for (int w = 0; w < run.words; ++w) run.word[w] = join_high_bytes(run.word[w], odd.word[w]);
    }
    const int x = tile.x + i % runs * run_texels<T>;
    const int y = tile.y + i / runs;
    write(output, x, y, run.with_alpha_of(load_vector<PackedRun<T>>(input.at(x, y))));
  }
}

template <class T, int Side = 3>
void launch_network(const Median& filter, const KernelJob& job) {
  if constexpr (Side < largest_side) {
    if (filter.size > Side) return launch_network<T, Side + 2>(filter, job);
  }
  const std::size_t shared = Tile<T>::bytes_for(network_tile<T>, {Side / 2, Side / 2});
  job.in_bands(10. * Side * Side, 0, [&](const Target& band) {
    const Tiling tiling(band.region(), network_tile<T>);
    launch(network_kernel<Side, T>, {tiling.count, network_threads, shared}, job.stream,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool launch_median_network(const Median& filter, const KernelJob& job) {
  if (filter.size > largest_side) return false;
  with_texel_type(job.input, [&]<class T>() { launch_network<T>(filter, job); });
  return true;
}

}  // namespace warplight
