#pragma once

#include "core/ops/definition.h"

// OpenCV's YCrCb. On integer samples its weights are multiples of 2^-14, and a half rounds up.
namespace warplight {

struct YCrCbUnits {
  static YCrCbUnits of(Depth depth) {
    if (depth == Depth::f32) return {0.5F, 0, 0};
    return {(full_scale(depth) + 1) / 2, 1.F / 32768, 1.5F * rounding_bias};
  }
  static constexpr float unit = 1.F / 16384;

  float neutral;
  float tie_break;  ///< Half of what parts two sums.
  float bias;       ///< Rounds what it is added to and taken from.
};

struct ToYCrCb : YCrCbUnits {
  static constexpr int cost = 12;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const float sum = fmaf(pixel.b, 1868 * unit,
                           fmaf(pixel.g, 9617 * unit, fmaf(pixel.r, 4899 * unit, tie_break)));
    const float y = (sum + bias) - bias;
    return {y, fmaf(pixel.r - y, 11682 * unit, neutral + tie_break),
            fmaf(pixel.b - y, 9241 * unit, neutral + tie_break), pixel.a};
  }
};

struct FromYCrCb : YCrCbUnits {
  static constexpr int cost = 10;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const float y = pixel.r + tie_break;
    const float red = pixel.g - neutral;
    const float blue = pixel.b - neutral;
    return {fmaf(red, 22987 * unit, y), fmaf(blue, -5636 * unit, fmaf(red, -11698 * unit, y)),
            fmaf(blue, 29049 * unit, y), pixel.a};
  }
};

}  // namespace warplight
