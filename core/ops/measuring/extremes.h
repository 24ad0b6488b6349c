#pragma once

#include <array>
#include <limits>

#include "core/image/colour.h"
#include "core/image/sample_order.h"

namespace warplight {

WL_HD bool is_finite(float sample) { return fabsf(sample) <= std::numeric_limits<float>::max(); }

/// The least and the greatest of some finite samples.
struct Extremes {
  /// As counts, both grow with each part that is merged, from 0 for no sample.
  static constexpr std::size_t counts = 2;

  static WL_HD Extremes of(const std::uint64_t* merged) {
    if (merged[0] == 0) return {};
    return {sample_of_key(~static_cast<std::uint32_t>(merged[0]), Depth::f32),
            sample_of_key(static_cast<std::uint32_t>(merged[1]), Depth::f32)};
  }
  [[nodiscard]] WL_HD std::array<std::uint64_t, counts> as_counts() const {
    if (least > greatest) return {};
    // Adding 0 leaves one kind of zero, whichever came first.
    return {~key_of(least + 0, Depth::f32), key_of(greatest + 0, Depth::f32)};
  }

  WL_HD void add_finite(float sample) {
    least = smaller(sample, least);
    greatest = larger(sample, greatest);
  }
  WL_HD void add_colours(Pixel pixel) {
    for (int channel = 0; channel < 3; ++channel) {
      if (is_finite(pixel.channel(channel))) add_finite(pixel.channel(channel));
    }
  }

  float least = std::numeric_limits<float>::infinity();
  float greatest = -std::numeric_limits<float>::infinity();
};

}  // namespace warplight
