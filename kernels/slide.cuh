#pragma once

#include "core/pixel.h"

namespace warplight {

/// How many neighbouring results a thread sums at once. Each value loaded is then used this many
/// times, which is what takes a filter from being bound by loads to being bound by arithmetic.
constexpr int slide_length = 8;

using SlideSums = Pixel[slide_length];

/// sums[j] += Σ weights[k] · load(j + k), for k below `count`, in the order of k.
///
/// The inputs in reach are a window in registers. The loop over taps is unrolled by the window's
/// length, so the window turns by renaming, and a kernel of any size costs one load a tap.
template <class Load>
__device__ __forceinline__ void slide(SlideSums& sums, const float* __restrict__ weights, int count,
                                      Load load) {
  Pixel window[slide_length];
#pragma unroll
  for (int j = 0; j < slide_length - 1; ++j) window[j] = load(j);
  float weight = __ldg(weights);
  for (int base = 0;; base += slide_length) {
#pragma unroll
    for (int k = 0; k < slide_length; ++k) {
      window[(k + slide_length - 1) % slide_length] = load(base + k + slide_length - 1);
      // Fetched a tap ahead, to hide its latency. The constant ring is readable past the end.
      const float next = __ldg(weights + base + k + 1);
#pragma unroll
      for (int j = 0; j < slide_length; ++j) {
        sums[j] = add_weighted(sums[j], weight, window[(k + j) % slide_length]);
      }
      if (base + k + 1 == count) return;
      weight = next;
    }
  }
}

}  // namespace warplight
