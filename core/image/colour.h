#pragma once

#include "core/image/power.h"

namespace warplight {

/// The sRGB curve on a scale of 0 to 1, mirrored below 0 and continued above 1.
WL_HD float linear_to_srgb(float value) {
  if (fabsf(value) <= 0.0031308F) return value * 12.92F;
  return 1.055F * signed_power(value, 1 / 2.4F) - copysignf(0.055F, value);
}

/// From 0 at or below 0 to 1 at or above 1, with no corner at either.
WL_HD float smoothstep(float t) {
  t = clamp_to(t, 0, 1);
  return t * t * fmaf(-2, t, 3);
}

WL_HD float larger(float a, float b) { return a > b ? a : b; }
WL_HD float smaller(float a, float b) { return a < b ? a : b; }
WL_HD float largest_colour(Pixel pixel) { return larger(pixel.r, larger(pixel.g, pixel.b)); }
WL_HD float least_colour(Pixel pixel) { return smaller(pixel.r, smaller(pixel.g, pixel.b)); }

WL_HD float luma(Pixel pixel) {
  return fmaf(0.114F, pixel.b, fmaf(0.587F, pixel.g, 0.299F * pixel.r));
}

struct HueAndChroma {
  float degrees;  ///< As in HSV, from 0 to 360.
  float chroma;   ///< The largest colour less the least.
};

WL_HD HueAndChroma hue_and_chroma(Pixel pixel) {
  const float most = largest_colour(pixel);
  const float chroma = most - least_colour(pixel);
  const bool red = most == pixel.r;
  const bool green = most == pixel.g;
  const float away = red ? pixel.g - pixel.b : green ? pixel.b - pixel.r : pixel.r - pixel.g;
  const float primary = red ? (away < 0 ? 360.F : 0.F) : green ? 120.F : 240.F;
  return {fmaf(60, away / larger(chroma, 1e-20F), primary), chroma};
}

/// The purest colour of an HSV hue, from 0 to 1. The hue may be up to one turn outside 0 to 360.
WL_HD Pixel pure_hue(float degrees) {
  const auto near = [&](float primary) {
    float apart = fabsf(degrees - primary);
    apart = fabsf(apart > 180 ? apart - 360 : apart);
    return clamp_to(fmaf(apart, -1.F / 60, 2), 0, 1);
  };
  return {near(0), near(120), near(240)};
}

/// OpenCV's RGB2GRAY. Integer samples use its 15-bit weights, and a half rounds up.
WL_HD float gray_of(Pixel pixel, Depth depth) {
  if (depth == Depth::f32) return luma(pixel);
  if (depth == Depth::u8) {
    // The sum is exact in a float, and the added half breaks every tie upwards.
    const float sum = fmaf(3735, pixel.b, fmaf(19235, pixel.g, fmaf(9798, pixel.r, 0.5F)));
    return fmaf(sum, 1.F / 32768, rounding_bias) - rounding_bias;
  }
  const auto whole = [](float value) { return static_cast<std::uint32_t>(value); };
  const std::uint32_t sum = 9798 * whole(pixel.r) + 19235 * whole(pixel.g) + 3735 * whole(pixel.b);
  return static_cast<float>((sum + 16384) >> 15);
}

}  // namespace warplight
