#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// A sensor's colours all clip at one level, so after the white balance green clips first, and a
/// blown white would be magenta. This raises each clipped colour to what the others suggest.
struct Highlights {
  /// `is_clipped` has a bit for each colour, from red up.
  [[nodiscard]] static WL_HD Pixel rebuilt(Pixel light, int is_clipped) {
    const float most = largest_colour(light);
    const float red = (is_clipped & 1) != 0 ? most : light.r;
    const float blue = (is_clipped & 4) != 0 ? most : light.b;
    const float green = (is_clipped & 2) != 0 ? larger(light.g, (red + blue) / 2) : light.g;
    return {red, green, blue, light.a};
  }

  static constexpr int cost = 16;
  static constexpr bool not_for_bytes = true;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel light, const Site& /*site*/) const {
    const int is_clipped = (light.r >= clipped.r ? 1 : 0) | (light.g >= clipped.g ? 2 : 0) |
                           (light.b >= clipped.b ? 4 : 0);
    return rebuilt(light, is_clipped).map([this](float value) { return smaller(value, ceiling); });
  }

  Pixel clipped;  ///< The light from which each colour counts as clipped.
  float ceiling;  ///< Infinite, unless the highlights are cut off instead.
};

}  // namespace warplight
