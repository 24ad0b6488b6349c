#pragma once

#include "core/image/colour_space.h"
#include "core/ops/definition.h"

// The stages between colour spaces, which work on floats. No step is named after them: `Lowering`
// adds them for the steps that need other colours than they are given.
namespace warplight {

/// Decodes samples to light, or encodes light.
struct ApplyCurve {
  static constexpr int cost = 36;
  WL_HD float operator()(float value, const Site& /*site*/) const { return curve(value); }

  TransferCurve curve;
};

/// Takes light from one set of primaries to another.
struct ChangePrimaries {
  ChangePrimaries() = default;
  explicit ChangePrimaries(const Matrix3& mix) {
    for (int y = 0; y < 3; ++y) {
      const std::array<double, 3>& row = mix.rows[y];
      weights[y] = {static_cast<float>(row[0] + row[1] + row[2]),
                    static_cast<float>(row[(y + 1) % 3]), static_cast<float>(row[(y + 2) % 3])};
    }
  }

  static constexpr int cost = 15;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel light, const Site& /*site*/) const {
    // By differences from the colour's own light, so that a neutral pixel stays exactly neutral.
    const auto mixed = [](const Weights& row, float own, float next, float last) {
      return fmaf(row.last, last - own, fmaf(row.next, next - own, row.sum * own));
    };
    return {mixed(weights[0], light.r, light.g, light.b),
            mixed(weights[1], light.g, light.b, light.r),
            mixed(weights[2], light.b, light.r, light.g), light.a};
  }

  /// A row of the matrix: its sum, and its weights on the two colours after its own.
  struct Weights {
    float sum, next, last;
  };

  std::array<Weights, 3> weights = {};
};

}  // namespace warplight
