#pragma once

#include "core/ops/morphology.h"
#include "kernels/access/cell.cuh"
#include "kernels/runtime/launch.cuh"

// An element's columns grow taller towards its middle. So a warp, which holds a piece of a row,
// works from the outermost pair inwards: it spreads what it has by one pixel each way, and takes in
// the extreme of the next column, which is the last one with a few more rows. That is about two
// comparisons of three values for each pixel of radius, on packed samples.
namespace warplight {

struct Outline {
  Size reach;
  bool lacks_last_column;
  bool lacks_last_row;
  /// How far the columns at each distance from the middle reach up and down.
  std::uint8_t rise[128];
};

inline Outline outline_of(const Morphology& filter) {
  const Size reach{filter.size.width / 2, filter.size.height / 2};
  Outline outline{reach, filter.size.width % 2 == 0, filter.size.height % 2 == 0, {}};
  for (int distance = reach.width, rise = 0; distance >= 0; --distance) {
    while (rise < reach.height && filter.covers(reach.width - distance, reach.height - rise - 1))
      ++rise;
    outline.rise[distance] = static_cast<std::uint8_t>(rise);
  }
  return outline;
}

/// A thread's run of texels, with bytes parted into the even and the odd.
template <bool Largest, class T>
struct Spread {
  using Sample = typename T::Sample;
  static constexpr int parts = sizeof(Sample) == 1 ? 2 : 1;
  static constexpr int words = PackedRun<T>::words;

  static __device__ __forceinline__ Spread load(const T* texels) {
    Spread spread;
    spread.part[parts - 1] = load_vector<PackedRun<T>>(texels);
#pragma unroll
    for (int i = 0; i < words * (parts - 1); ++i) {
      spread.part[0].word[i] = spread.part[parts - 1].word[i] << 8;
    }
    return spread;
  }

  __device__ __forceinline__ PackedRun<T> packed() const {
    PackedRun<T> run = part[0];
#pragma unroll
    for (int i = 0; i < words * (parts - 1); ++i) {
      run.word[i] = join_high_bytes(run.word[i], part[parts - 1].word[i]);
    }
    return run;
  }

  __device__ __forceinline__ Spread operator|(Spread other) const {
    using Compared = std::conditional_t<parts == 2, std::uint16_t, Sample>;
#pragma unroll
    for (int i = 0; i < parts * words; ++i) {
      std::uint32_t& word = other.part[i / words].word[i % words];
      word = extreme_word<Compared, Largest>(part[i / words].word[i % words], word);
    }
    return other;
  }

  /// Each texel's neighbour on the left (-1) or the right (1).
  template <int Side>
  __device__ __forceinline__ Spread neighbours() const {
    if constexpr (sizeof(T) == 1) {
      return Side < 0 ? Spread{{moved<-1>(part[1]), part[0]}}
                      : Spread{{part[1], moved<1>(part[0])}};
    } else {
      Spread spread;
#pragma unroll
      for (int i = 0; i < parts; ++i) spread.part[i] = moved<Side* int{sizeof(T) / 2}>(part[i]);
      return spread;
    }
  }

  /// The warp's row from `HalfWords` further on.
  template <int HalfWords>
  static __device__ __forceinline__ PackedRun<T> moved(const PackedRun<T>& run) {
    const auto word = [&](int i) {
      if (i < 0) return __shfl_up_sync(all_lanes, run.word[i + words], 1);
      return i < words ? run.word[i] : __shfl_down_sync(all_lanes, run.word[i - words], 1);
    };
    PackedRun<T> result;
#pragma unroll
    for (int i = 0; i < words; ++i) {
      const int first = i + (HalfWords >> 1);
      result.word[i] =
          HalfWords % 2 == 0 ? word(first) : __funnelshift_r(word(first), word(first + 1), 16);
    }
    return result;
  }

  PackedRun<T> part[parts];
};

template <class T>
constexpr int warp_texels = warp_threads* run_texels<T>;

/// A warp's results in one row, from shared memory. Those within the radius of its ends are wrong.
template <bool Largest, class T>
__device__ __forceinline__ PackedRun<T> spread_row(const Outline& outline, const T* own,
                                                   int pitch) {
  using Row = Spread<Largest, T>;
  const int radius = outline.reach.width;
  const T* above = own;
  const T* below = above;
  const Row original = Row::load(above);
  Row column = original;
  int rise = 0;
  const auto grow = [&](int distance) {
#pragma unroll 1
    for (const int wanted = outline.rise[distance]; rise < wanted; ++rise) {
      above -= pitch;
      if (!outline.lacks_last_row || rise + 1 < outline.reach.height) below += pitch;
      column = column | Row::load(above) | Row::load(below);
    }
  };
  grow(radius);
  Row best = column;
  int distance = radius - 1;
  if (outline.lacks_last_column) {
    grow(distance--);
    best = best.template neighbours<-1>() | column;
  }
#pragma unroll 1
  for (; distance >= 0; --distance) {
    grow(distance);
    best = best.template neighbours<-1>() | best.template neighbours<1>() | column;
  }
  return best.packed().with_alpha_of(original.packed());
}

}  // namespace warplight
