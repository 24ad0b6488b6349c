#pragma once

#include "core/image/colour_space.h"
#include "core/ops/definition.h"

namespace warplight {

/// Decodes samples to linear light, mixes it, and encodes it again, at any two depths. No step is
/// named after it: `Lowering` adds it for the steps that need other colours than they are given.
struct ConvertColours {
  ConvertColours() = default;
  /// Neither format's space is a table. `gains` act on the light, in sRGB's primaries.
  ConvertColours(Format from, Format to, const Matrix3& gains = {})
      : decode(ColourSpace::of(from.space).curve),
        encode(ColourSpace::of(to.space).curve.inverse()),
        from_full(from.full()),
        to_full(to.full()),
        rounds_alpha(to.depth != Depth::f32) {
    // Gray is gray in any primaries, and must stay three equal numbers.
    const Matrix3 mix = to.colour ? ColourSpace::of(to.space).to_srgb.inverse() * gains *
                                        ColourSpace::of(from.space).to_srgb
                                  : gains;
    for (int y = 0; y < 3; ++y) {
      const std::array<double, 3>& row = mix.rows[y];
      const auto weight = [&](int x) {
        return static_cast<float>(x == y ? row[0] + row[1] + row[2] : row[x]);
      };
      weights[y] = {weight(y), weight((y + 1) % 3), weight((y + 2) % 3)};
    }
  }

  static constexpr int cost = 200;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const float per_full = 1 / from_full;
    const Pixel light = pixel.map([&](float value) { return decode(value * per_full); });
    // By differences from the colour's own light, so that a neutral pixel stays exactly neutral.
    const auto mixed = [&](const Weights& row, float own, float next, float last) {
      return encode(fmaf(row.last, last - own, fmaf(row.next, next - own, row.sum * own))) *
             to_full;
    };
    const float alpha = from_full == to_full ? pixel.a : pixel.a / from_full * to_full;
    return {mixed(weights[0], light.r, light.g, light.b),
            mixed(weights[1], light.g, light.b, light.r),
            mixed(weights[2], light.b, light.r, light.g),
            rounds_alpha ? round_sample(alpha, to_full) : alpha};
  }

  /// A row of the matrix: its sum, and its weights on the two colours after its own.
  struct Weights {
    float sum, next, last;
  };

  TransferCurve decode;
  TransferCurve encode;
  std::array<Weights, 3> weights = {};
  float from_full = 1;
  float to_full = 1;
  bool rounds_alpha = false;
};

}  // namespace warplight
