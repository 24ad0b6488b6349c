#pragma once

#include "core/image/power.h"

namespace warplight {

/// The sRGB curve on a scale of 0 to 1, mirrored below 0 and continued above 1.
WL_HD float srgb_to_linear(float value) {
  if (fabsf(value) <= 0.04045F) return value * (1 / 12.92F);
  return signed_power((value + copysignf(0.055F, value)) * (1 / 1.055F), 2.4F);
}

WL_HD float linear_to_srgb(float value) {
  if (fabsf(value) <= 0.0031308F) return value * 12.92F;
  return 1.055F * signed_power(value, 1 / 2.4F) - copysignf(0.055F, value);
}

/// Multiplies a display-encoded sample by `gain` in linear light.
WL_HD float with_gain(float value, float gain, float full) {
  return linear_to_srgb(srgb_to_linear(value * (1 / full)) * gain) * full;
}

WL_HD float luma(Pixel pixel) {
  return fmaf(0.114F, pixel.b, fmaf(0.587F, pixel.g, 0.299F * pixel.r));
}

struct HueAndChroma {
  float degrees;  ///< As in HSV, from 0 to 360.
  float chroma;   ///< The largest colour less the least.
};

WL_HD HueAndChroma hue_and_chroma(Pixel pixel) {
  const auto larger = [](float a, float b) { return a > b ? a : b; };
  const float most = larger(pixel.r, larger(pixel.g, pixel.b));
  const float chroma = most + larger(-pixel.r, larger(-pixel.g, -pixel.b));
  const bool red = most == pixel.r;
  const bool green = most == pixel.g;
  const float away = red ? pixel.g - pixel.b : green ? pixel.b - pixel.r : pixel.r - pixel.g;
  const float primary = red ? (away < 0 ? 360.F : 0.F) : green ? 120.F : 240.F;
  return {fmaf(60, away / larger(chroma, 1e-20F), primary), chroma};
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
