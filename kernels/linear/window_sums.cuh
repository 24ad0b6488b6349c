#pragma once

#include <functional>

#include "core/ops/approximate.h"
#include "kernels/access/texel.cuh"

namespace warplight {

/// `Sum` holds a whole window. Four channels are weighted by alpha.
template <class Sum, int Channels>
struct alignas(Channels == 1 ? sizeof(Sum) : 16) Sums {
  using Value = Sum;
  static constexpr int channels = Channels;
  static constexpr int thread_columns = Channels == 1 ? 8 : 4;
  static constexpr int most_threads = sizeof(Sum) == 4 ? 1024 : 512;

  template <class T>
  static __device__ __forceinline__ Sums of(T texel) {
    const auto samples = reinterpret<Run<typename T::Sample, T::channels>>(texel);
    Sums sums;
#pragma unroll
    for (int c = 0; c < Channels; ++c) {
      sums.at[c] = std::uint32_t{samples.at[c]} * (Channels == 4 && c < 3 ? samples.at[3] : 1U);
    }
    return sums;
  }
  template <class Function>
  __device__ __forceinline__ Sums map(const Sums& other, Function function) const {
    Sums sums;
#pragma unroll
    for (int c = 0; c < Channels; ++c) sums.at[c] = function(at[c], other.at[c]);
    return sums;
  }
  __device__ Sums operator+(const Sums& other) const { return map(other, std::plus<>()); }
  __device__ Sums operator-(const Sums& other) const { return map(other, std::minus<>()); }

  /// The definition's `rounded_quotient` of each, with no division and in no more bits than it
  /// needs.
  __device__ __forceinline__ Pixel mean(Sum count) const {
    using Signed = std::make_signed_t<Sum>;
    const auto quotient = [&](int c, Sum divisor) {
      const Sum sum = at[c < Channels ? c : 0];
      const float floor = __fmaf_rz(static_cast<float>(sum),
                                    reciprocal(static_cast<float>(divisor)), rounding_bias);
      const std::uint32_t estimate = __float_as_uint(floor) - __float_as_uint(rounding_bias);
      const auto excess = static_cast<Signed>(2 * (sum - estimate * divisor) + estimate % 2);
      return floor - (excess > static_cast<Signed>(divisor) ? rounding_bias - 1 : rounding_bias);
    };
    const Sum weight = Channels == 4 ? std::max<Sum>(at[Channels - 1], 1) : count;
    return {quotient(0, weight), quotient(1, weight), quotient(2, weight), quotient(3, count)};
  }

  Sum at[Channels];
};

}  // namespace warplight
