#pragma once

#include "core/ops/interpolation.h"
#include "kernels/access/bordered.cuh"

namespace warplight {

/// A resize repeats the edge, so its border rule needs no branch.
__device__ __forceinline__ int nearest(int place, int first, int end) {
  return min(max(place, first), end - 1);
}

/// `sum_across` for up to `Count` taps, unrolled, so that the loads are in flight together.
template <class T, int Count>
struct ColumnTaps {
  __device__ ColumnTaps(const Taps& taps, const BorderedTexels<T>& source) : count(taps.count) {
    const Rect window = source.rows.window;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      columns[i] = nearest(taps.first + min(i, count - 1), window.x, window.right());
      weights[i] = taps.weights[i];
    }
  }

  __device__ __forceinline__ auto load(const Rows& rows, int y) const {
    struct {
      T at[Count];
    } texels;
    const T* row = texel_at<const T>(rows, 0, y);
#pragma unroll
    for (int i = 0; i < Count; ++i) texels.at[i] = row[columns[i]];
    return texels;
  }

  template <bool ByAlpha>
  __device__ __forceinline__ Pixel sum(const T (&texels)[Count]) const {
    Pixel sum;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const Pixel pixel = to_pixel(texels[i]);
      if (i < count) sum = add_weighted(sum, weights[i], ByAlpha ? premultiplied(pixel) : pixel);
    }
    return sum;
  }

  int count;
  int columns[Count];
  float weights[Count];
};

}  // namespace warplight
