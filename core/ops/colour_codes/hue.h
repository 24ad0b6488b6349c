#pragma once

#include "core/ops/approximate.h"
#include "core/ops/definition.h"

// OpenCV's HSV and HLS. A whole turn of hue is 360 in float, and 180 levels on integer samples.
namespace warplight {

inline float turn_of(Format format) {
  return format.depth == Depth::f32 ? 360 : format.from_levels(180);
}

/// In sixths of a turn, from −1 to 5, times the chroma.
WL_HD float hue_times_chroma(Pixel pixel, float most, float chroma) {
  const float unless_red =
      most == pixel.g ? fmaf(2, chroma, pixel.b - pixel.r) : fmaf(4, chroma, pixel.r - pixel.g);
  return most == pixel.r ? pixel.g - pixel.b : unless_red;
}

/// OpenCV's integer arithmetic for 8 bits, which multiplies by reciprocals of 12 fractional bits.
struct BytesToHsv {
  static constexpr int cost = 24;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    constexpr float one = 4096;
    constexpr float bias = 1.5F * rounding_bias;
    // No reciprocal is near enough to a tie for its last bits to matter. The product is a whole
    // number below 2^21, so it is exact, and the added half rounds its ties up.
    const auto times_over = [](float value, float range, float divisor) {
      const float factor = fmaf(range * one, reciprocal(larger(divisor, 1)), bias) - bias;
      return fmaf(fmaf(value, factor, 0.5F), 1 / one, bias) - bias;
    };
    const float most = largest_colour(pixel);
    const float chroma = most - least_colour(pixel);
    const float hue = times_over(hue_times_chroma(pixel, most, chroma), 30, chroma);
    return {hue < 0 ? hue + 180 : hue, times_over(chroma, 255, most), most, pixel.a};
  }
};

template <bool Lightness>
struct ToHue {
  static constexpr int cost = 24;
  static constexpr bool only_in_colour = true;
  static constexpr bool not_for_bytes = !Lightness;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    constexpr float tiny = 1.1920929e-7F;
    const float most = largest_colour(pixel);
    const float least = least_colour(pixel);
    const float chroma = most - least;
    const float sixths = hue_times_chroma(pixel, most, chroma) * reciprocal(larger(chroma, tiny));
    const float hue = (sixths < 0 ? sixths + 6 : sixths) * sixth;
    if (!Lightness) return {hue, chroma * full * reciprocal(fabsf(most) + tiny), most, pixel.a};
    const float sum = most + least;
    const float room = larger(fabsf(smaller(sum, 2 * full - sum)), tiny);
    return {hue, sum / 2, chroma * full * reciprocal(room), pixel.a};
  }

  float sixth;  ///< Of a turn.
  float full;
};

struct FromHue {
  static constexpr int cost = 30;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    constexpr float bias = 1.5F * rounding_bias;
    const float second = lightness ? 2 * smaller(pixel.g, full - pixel.g) : pixel.g;
    const float chroma = second * pixel.b * per_full;
    const float most = lightness ? fmaf(0.5F, chroma, pixel.g) : pixel.b;
    const float turns = pixel.r * per_turn;
    const auto colour = [&](float primary) {
      const float away = turns - primary;
      const float apart = fabsf(away - ((away + bias) - bias));
      return fmaf(-chroma, clamp_to(fmaf(apart, 6, -1), 0, 1), most);
    };
    return {colour(0), colour(1.F / 3), colour(2.F / 3), pixel.a};
  }

  bool lightness;
  float per_turn;
  float full;
  float per_full;
};

}  // namespace warplight
