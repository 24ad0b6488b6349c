#pragma once

#include <bit>

#include "core/image/rows.h"

namespace warplight {

/// Calls `function.template operator()<Sample, Channels>()` with the layout of `rows`.
template <class Function>
decltype(auto) with_layout(const Rows& rows, Function function) {
  return with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    if (rows.channels == 1) return function.template operator()<Sample, 1>();
    if (rows.channels == 3) return function.template operator()<Sample, 3>();
    return function.template operator()<Sample, 4>();
  });
}

/// A value as a sample: `quantize` and a cast. It clamps the bits of the biased float, since GCC
/// turns a clamp of the value itself into masks that take three times as long.
template <class Sample, bool MayBeNan = true>
Sample to_sample(float value) {
  if constexpr (std::is_integral_v<Sample>) {
    constexpr auto zero = std::bit_cast<std::int32_t>(rounding_bias);
    constexpr auto full = std::bit_cast<std::int32_t>(rounding_bias + full_scale(depth_of<Sample>));
    const float biased = value + rounding_bias;
    const std::int32_t bits =
        MayBeNan ? std::bit_cast<std::int32_t>(biased > rounding_bias ? biased : rounding_bias)
                 : std::max(std::bit_cast<std::int32_t>(biased), zero);
    return static_cast<Sample>(std::min(bits, full));
  } else {
    return value;
  }
}

}  // namespace warplight
