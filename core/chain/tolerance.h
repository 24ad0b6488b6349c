#pragma once

#include "core/image/format.h"

namespace warplight {

/// How far one step's result may lie from `reference`, given the same input.
struct Tolerance {
  double levels = 0;  ///< On 8-bit samples.
  /// On 16-bit and float samples, as a share of full scale. For a float pixel it is a share of the
  /// largest magnitude among that pixel and those that it is computed from, if that is more.
  double deep = 0;
  /// The share of pixels that may lie further off, for a step that thresholds an inexact value.
  double stray_share = 0;
  bool floats_only = false;  ///< `deep` is for float alone, and 16-bit samples are exact.

  /// The bound in a depth's own units, for a pixel that is no brighter than white.
  [[nodiscard]] constexpr double bound(Depth depth) const {
    if (floats_only && depth != Depth::f32) return 0;
    return depth == Depth::u8 ? levels : deep * full_scale(depth);
  }
  bool operator==(const Tolerance&) const = default;
};

/// Integer arithmetic, or a selection.
constexpr Tolerance exact{};
/// Integer arithmetic on integer samples, whose float form may sum in any order.
constexpr Tolerance exact_on_integers{.deep = 1e-4, .floats_only = true};
/// Floating-point arithmetic, which may differ in order or in its last bits.
constexpr Tolerance rounded{.levels = 1, .deep = 1e-4};

}  // namespace warplight
