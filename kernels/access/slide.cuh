#pragma once

#include "core/image/pixel.h"

namespace warplight {

/// How many neighbouring results a thread sums at once. Each value loaded is then used this many
/// times, which is what takes a filter from being bound by loads to being bound by arithmetic.
constexpr int slide_length = 8;

using SlideSums = Pixel[slide_length];

/// Calls `use(j, weights[k · Stride], load(j + k))` for each of `Length` results j, in the order of
/// k below `count`.
///
/// The inputs in reach are a window in registers. The loop over taps is unrolled by the window's
/// length, so the window turns by renaming, and a kernel of any size costs one load a tap.
template <int Length, int Stride = 1, class Weight, class Load, class Use>
__device__ __forceinline__ void slide(const Weight* __restrict__ weights, int count, Load load,
                                      Use use) {
  decltype(load(0)) window[Length];
#pragma unroll
  for (int j = 0; j < Length - 1; ++j) window[j] = load(j);
  Weight weight = __ldg(weights);
  for (int base = 0;; base += Length) {
#pragma unroll
    for (int k = 0; k < Length; ++k) {
      window[(k + Length - 1) % Length] = load(base + k + Length - 1);
      // Fetched a tap ahead, to hide its latency. The constant ring is readable past the end.
      const Weight next = __ldg(weights + (base + k + 1) * Stride);
#pragma unroll
      for (int j = 0; j < Length; ++j) use(j, weight, window[(k + j) % Length]);
      if (base + k + 1 == count) return;
      weight = next;
    }
  }
}

/// sums[j] += Σ weights[k] · load(j + k).
template <class Load>
__device__ __forceinline__ void slide(SlideSums& sums, const float* weights, int count, Load load) {
  slide<slide_length>(weights, count, load, [&](int j, float weight, Pixel pixel) {
    sums[j] = add_weighted(sums[j], weight, pixel);
  });
}

}  // namespace warplight
