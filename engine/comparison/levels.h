#pragma once

#include <cstring>
#include <limits>
#include <span>

#include "core/image/rows.h"

// Images of any two formats are compared in levels, as the channels that either has.
namespace warplight {

constexpr double levels_per_unit(Depth depth) { return 255. / full_scale(depth); }

/// Gray with alpha is held as four channels, and has two.
constexpr int real_channels(Format format) {
  return (format.colour ? 3 : 1) + (format.alpha ? 1 : 0);
}

constexpr Format common_format(Format a, Format b) {
  return {std::max(a.depth, b.depth), a.colour || b.colour, a.alpha || b.alpha};
}

/// Which of red, green, blue and alpha a format's real channel is.
constexpr int stored_channel(Format format, int real) {
  return !format.colour && real == 1 ? 3 : real;
}

/// One of red, green, blue and alpha along a row. Gray stands for each colour, and no alpha is
/// opaque.
inline void load_levels(const Rows& rows, int x, int y, int channel, std::span<double> levels) {
  if (channel == 3 && rows.channels < 4) return std::fill(levels.begin(), levels.end(), 255.);
  with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    const Sample* sample = rows.at<const Sample>(x, y) + (rows.channels == 1 ? 0 : channel);
    const std::size_t stride = rows.channels;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const double value = sample[i * stride];
      // Dividing keeps a 16-bit sample that was made from an 8-bit one equal to it.
      levels[i] = sizeof(Sample) == 1 ? value : sizeof(Sample) == 2 ? value / 257 : value * 255;
    }
  });
}

/// NaN equals only NaN, and lies infinitely far from any number.
inline double error_between(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isnan(a - b) ? std::numeric_limits<double>::infinity() : std::abs(a - b);
}

/// The error that counts as none, because a float cannot hold an integer sample's value exactly.
constexpr double rounding_between(Format a, Format b) {
  const bool one_is_float = (a.depth == Depth::f32) != (b.depth == Depth::f32);
  return one_is_float ? 255 * std::numeric_limits<float>::epsilon() : 0;
}

/// Whether a region of the two has the same format and the same bits.
inline bool same_bits(const Rows& a, const Rows& b, Rect region) {
  if (a.shape.format.as_data() != b.shape.format.as_data()) return false;
  const std::size_t bytes = a.part(region).row_bytes();
  for (int y = region.y; y < region.bottom(); ++y) {
    if (std::memcmp(a.at(region.x, y), b.at(region.x, y), bytes) != 0) return false;
  }
  return true;
}

}  // namespace warplight
