#pragma once

#include <cmath>

#include "core/host_device.h"
#include "core/image/format.h"

namespace warplight {

/// A pixel being computed, in its depth's own units. Gray has three equal colours, and alpha is
/// full scale where the image has none, so that a definition is written once for every layout.
struct Pixel {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 0;

  [[nodiscard]] WL_HD float channel(int index) const {
    return index == 0 ? r : index == 1 ? g : index == 2 ? b : a;
  }
  [[nodiscard]] WL_HD Pixel with_gray(float value) const { return {value, value, value, a}; }
  /// Applies `function` to each colour, and keeps alpha.
  template <class Function>
  [[nodiscard]] WL_HD Pixel map(Function function) const {
    return {function(r), function(g), function(b), a};
  }
  /// Applies `function` to each colour and the same colour of `other`, and keeps alpha.
  template <class Function>
  [[nodiscard]] WL_HD Pixel map(Pixel other, Function function) const {
    return {function(r, other.r), function(g, other.g), function(b, other.b), a};
  }
  bool operator==(const Pixel&) const = default;
};

/// sum + weight · pixel, rounded once. Every backend sums with it, in the same order.
WL_HD Pixel add_weighted(Pixel sum, float weight, Pixel pixel) {
  return {fmaf(weight, pixel.r, sum.r), fmaf(weight, pixel.g, sum.g), fmaf(weight, pixel.b, sum.b),
          fmaf(weight, pixel.a, sum.a)};
}

/// NaN becomes `low`. Each processor gets the form that is one instruction on it.
WL_HD float clamp_to(float value, float low, float high) {
#ifdef __CUDA_ARCH__
  return fminf(fmaxf(value, low), high);
#else
  value = value > low ? value : low;
  return value < high ? value : high;
#endif
}

/// From 2^23 up a float has no fraction, so adding it rounds half to even, and leaves the whole
/// number in the low bits. That is several times cheaper than a conversion.
constexpr float rounding_bias = 8388608.F;

/// Clamps and rounds as storing in an integer sample does.
WL_HD float round_sample(float value, float full) {
  return (clamp_to(value, 0, full) + rounding_bias) - rounding_bias;
}

WL_HD float quantize(float value, Depth depth) {
  return depth == Depth::f32 ? value : round_sample(value, full_scale(depth));
}

WL_HD Pixel premultiplied(Pixel pixel) {
  return pixel.map([&](float value) { return value * pixel.a; });
}

/// The colour of a sum of premultiplied pixels. Where nothing is visible it is black.
WL_HD Pixel unpremultiplied(Pixel sum) {
  const float scale = sum.a > 1e-20F ? 1 / sum.a : 0;
  return sum.map([=](float value) { return value * scale; });
}

}  // namespace warplight
