#pragma once

#include "kernels/texel.cuh"

// Selections never do arithmetic on samples, so they work on them packed, a word at a time.
namespace warplight {

/// The larger or smaller of each sample in two words.
template <class Sample, bool Largest>
__device__ __forceinline__ std::uint32_t extreme_word(std::uint32_t a, std::uint32_t b) {
  if constexpr (std::is_same_v<Sample, float>) {
    const float x = __uint_as_float(a);
    const float y = __uint_as_float(b);
    return __float_as_uint(Largest ? fmaxf(x, y) : fminf(x, y));
  } else if constexpr (sizeof(Sample) == 2) {
    return Largest ? __vmaxu2(a, b) : __vminu2(a, b);
  } else {
    // Half-words have an instruction and bytes have none. A half-word's high byte decides its
    // order, so two such comparisons settle all four bytes.
    return __byte_perm(extreme_word<std::uint16_t, Largest>(a << 8, b << 8),
                       extreme_word<std::uint16_t, Largest>(a, b), 0x7351);
  }
}

/// The fewest whole texels that make whole words: four of 8-bit gray, or one of RGBA.
template <class T>
struct alignas(sizeof(T) < 4 ? 4 : sizeof(T)) Cell {
  static constexpr int texels = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  static constexpr int words = sizeof(T) * texels / 4;
  using Texels = Run<T, texels>;

  /// From any texel's address. It may read the word after the cell.
  static __device__ __forceinline__ Cell load(const T* row, int x) {
    if constexpr (texels == 1) {
      return reinterpret<Cell>(row[x]);
    } else {
      const auto* aligned = reinterpret_cast<const std::uint32_t*>(row + (x & -texels));
      return {{__funnelshift_r(aligned[0], aligned[1], 8 * sizeof(T) * (x & (texels - 1)))}};
    }
  }

  template <bool Largest>
  __device__ __forceinline__ Cell extreme(Cell other) const {
#pragma unroll
    for (int i = 0; i < words; ++i) {
      other.word[i] = extreme_word<typename T::Sample, Largest>(word[i], other.word[i]);
    }
    return other;
  }

  /// These colours with the alpha of `original`.
  __device__ __forceinline__ Texels with_alpha_of(Cell original) const {
    Cell result = *this;
    if constexpr (T::channels == 4) {
      constexpr std::uint32_t alpha = ~0U << (32 - 8 * sizeof(typename T::Sample));
      result.word[words - 1] = (word[words - 1] & ~alpha) | (original.word[words - 1] & alpha);
    }
    return reinterpret<Texels>(result);
  }

  std::uint32_t word[words];
};

}  // namespace warplight
