#pragma once

#include <cmath>

#include "core/image/pixel.h"

namespace warplight {

/// A number of nearly a double's precision, as the sum of two floats. Each operation keeps in `low`
/// what rounding took from `high`, by Knuth's exact sum and by a fused multiply-add.
struct FloatPair {
  /// What some twenty operations may lose, as a share of `scale`. Doubles lose far less.
  static constexpr float precision = 0x1p-36F;

  FloatPair() = default;
  constexpr FloatPair(float large, float small, float bound)
      : high(large), low(small), scale(bound) {}
  constexpr FloatPair(int exactly)  // NOLINT(*-explicit-constructor)
      : FloatPair(static_cast<float>(exactly), 0, static_cast<float>(std::max(exactly, -exactly))) {
  }

  static FloatPair of(double value) {
    // Below it, a pair would lose bits to underflow.
    constexpr float least_scale = 0x1p-90F;
    const auto large = static_cast<float>(value);
    return {large, static_cast<float>(value - large), std::abs(large) + least_scale};
  }

  friend WL_HD FloatPair operator+(FloatPair a, FloatPair b) {
    const float sum = a.high + b.high;
    const float of_b = sum - a.high;
    return {sum, (a.high - (sum - of_b)) + (b.high - of_b) + (a.low + b.low), a.scale + b.scale};
  }
  friend WL_HD FloatPair operator*(FloatPair a, FloatPair b) {
    const float product = a.high * b.high;
    return {product, fmaf(a.low, b.high, fmaf(a.high, b.low, fmaf(a.high, b.high, -product))),
            a.scale * b.scale};
  }
  friend WL_HD FloatPair squared(FloatPair a) { return a * a; }
  /// For 0 it is no number, and so nothing is sure of it.
  friend WL_HD FloatPair reciprocal_or_zero(FloatPair a) {
    const float first = 1 / (a.high + a.low);
    return {first, first * fmaf(-first, a.low, fmaf(-first, a.high, 1)), a.scale * first * first};
  }
  friend WL_HD FloatPair operator/(FloatPair a, FloatPair b) { return a * reciprocal_or_zero(b); }

  /// The whole number nearest to `unit` times this, for a power of two. It clears `is_sure` if the
  /// same formula in doubles might round to another.
  [[nodiscard]] WL_HD int nearest(float unit, bool& is_sure) const {
    constexpr float largest = 1 << 19;
    constexpr float bias = 1.5F * rounding_bias;
    const auto first = static_cast<int>(clamp_to(high, -largest, largest) * unit);
    const float rest = fmaf(low, unit, fmaf(high, unit, -static_cast<float>(first)));
    const float second = (rest + bias) - bias;
    is_sure &= (fabsf(high) < largest) &
               (fabsf(rest - second) < fmaf(scale, -precision * unit, 0.5F - 0x1p-20F));
    return first + static_cast<int>(clamp_to(second, -largest, largest));
  }

  float high = 0;
  float low = 0;
  /// What the formula would give if no terms cancelled.
  float scale = 0;
};

}  // namespace warplight
