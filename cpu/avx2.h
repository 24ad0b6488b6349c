#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

#define WL_AVX2 __attribute__((target("avx2,fma")))

// What the loops that are written for AVX2 share.
namespace warplight {

/// A shuffle picks among 16 bytes, in each half of a register. A negative index picks 0.
constexpr int half_bytes = 16;
constexpr int register_pixels = 8;
using Picks = std::array<std::int8_t, half_bytes>;

inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

WL_AVX2 inline __m128i load_half(const void* bytes) {
  return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}

WL_AVX2 inline __m256i in_both_halves(const void* bytes) {
  return _mm256_broadcastsi128_si256(load_half(bytes));
}

}  // namespace warplight
