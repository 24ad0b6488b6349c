#pragma once

#include "core/plan/target.h"
#include "kernels/access/packed_rgb.cuh"

// The one way in which kernels store their result. The branch on the target is the same for every
// thread, so it costs nothing, and no kernel is compiled once more for the texture or for the bus.
namespace warplight {

template <class Value>
__device__ __forceinline__ void write_surface(const Target& target, int byte, int y,
                                              const Value& value) {
  if constexpr (sizeof(Value) >= 16) {
    const auto words = reinterpret<WordsOf<Value>>(value);
#pragma unroll
    for (int i = 0; i < sizeof(Value) / 16; ++i)
      surf2Dwrite(words.at[i], target.surface, byte + 16 * i, y);
  } else if constexpr (sizeof(Value) >= 4) {
    surf2Dwrite(reinterpret<WordsOf<Value>>(value), target.surface, byte, y);
  } else {
    using Small = std::conditional_t<sizeof(Value) == 1, std::uint8_t, std::uint16_t>;
    surf2Dwrite(reinterpret<Small>(value), target.surface, byte, y);
  }
}

/// Stores one pixel, if it lies in the target's region.
template <class T>
__device__ __forceinline__ void write(const Target& target, int x, int y, T texel) {
  if (!target.region().contains(x, y)) return;
  if (target.kind == Target::Kind::surface) {
    write_surface(target, x * sizeof(T), y, texel);
  } else if (T::channels == 4 && target.rows.channels == 3) {
    using Sample = typename T::Sample;
    const auto samples = reinterpret<Run<Sample, T::channels>>(texel);
    Sample* to = *texel_at<Sample[3]>(target.rows, x, y);
#pragma unroll
    for (int i = 0; i < T::channels - 1; ++i) to[i] = samples.at[i];
  } else {
    *texel_at<T>(target.rows, x, y) = texel;
  }
}

/// The ragged ends of a region. A loop keeps it short. It is not a call, because with one here the
/// threads that do not take it computed wrong addresses (nvcc 13.0, sm_90).
template <class T, int Count>
__device__ __forceinline__ void write_each(const Target& target, int x, int y,
                                           Packed<T, Count> run) {
  constexpr int step = sizeof(T) / 4;
#pragma unroll 1
  for (int i = 0; i < Count; ++i) {
    T first;
    memcpy(&first, &run, sizeof first);
    write(target, x + i, y, first);
#pragma unroll
    for (int j = 0; j < run.words - step; ++j) {
      run.word[j] = step > 0 ? run.word[j + step]
                             : __funnelshift_r(run.word[j], run.word[min(j + 1, run.words - 1)],
                                               8 * sizeof(T));
    }
  }
}

/// Stores pixels side by side from a column that is a multiple of `Count`, as vectors.
template <class T, int Count>
__device__ __forceinline__ void write(const Target& target, int x, int y,
                                      const Packed<T, Count>& run) {
  const Rect region = target.region();
  if (y >= region.bottom() || x >= region.right()) return;
  if constexpr (Count == 1) {
    write(target, x, y, reinterpret<T>(run));
  } else if (x < region.x || (x + Count > region.right() && !target.padded)) {
    write_each(target, x, y, run);
  } else if (target.kind == Target::Kind::surface) {
    write_surface(target, x * sizeof(T), y, run);
  } else if (T::channels == 4 && target.rows.channels == 3) {
    if constexpr (T::channels == 4) {
      store_rgb_quad<typename T::Sample>(target.rows, x, y, reinterpret<Run<T, 4>>(run));
    }
  } else {
    store_global(texel_at<T>(target.rows, x, y), run);
  }
}

template <class T, int Count>
__device__ __forceinline__ void write(const Target& target, int x, int y,
                                      const Run<T, Count>& run) {
  write(target, x, y, reinterpret<Packed<T, Count>>(run));
}

}  // namespace warplight
