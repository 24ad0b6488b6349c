#pragma once

#include "kernels/access/texel.cuh"

// Selections never do arithmetic on samples, so they work on them packed, a word at a time.
namespace warplight {

/// Half-words have instructions that compare them, and bytes have none. But a half-word's high byte
/// decides its order, so a word of bytes is compared as two: itself, and itself moved up a byte.
__device__ __forceinline__ std::uint32_t join_high_bytes(std::uint32_t even, std::uint32_t odd) {
  return __byte_perm(even, odd, 0x7351);
}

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
    return join_high_bytes(extreme_word<std::uint16_t, Largest>(a << 8, b << 8),
                           extreme_word<std::uint16_t, Largest>(a, b));
  }
}

template <class T>
constexpr int cell_texels = sizeof(T) < 4 ? 4 / sizeof(T) : 1;

/// The fewest whole texels that make whole words: four of 8-bit gray, or one of RGBA.
template <class T>
struct Cell : Packed<T, cell_texels<T>> {
  static constexpr int texels = cell_texels<T>;

  /// From any texel's address. It may read the word after the cell.
  static __device__ __forceinline__ Cell load(const T* row, int x) {
    if constexpr (texels == 1) {
      return reinterpret<Cell>(row[x]);
    } else {
      const auto* aligned = reinterpret_cast<const std::uint32_t*>(row + (x & -texels));
      return reinterpret<Cell>(
          __funnelshift_r(aligned[0], aligned[1], 8 * sizeof(T) * (x & (texels - 1))));
    }
  }

  template <bool Largest>
  __device__ __forceinline__ Cell extreme(Cell other) const {
#pragma unroll
    for (int i = 0; i < this->words; ++i) {
      other.word[i] = extreme_word<typename T::Sample, Largest>(this->word[i], other.word[i]);
    }
    return other;
  }
};

}  // namespace warplight
