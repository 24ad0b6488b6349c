#pragma once

#include <array>
#include <limits>
#include <memory>
#include <string>

#include "core/image/matrix.h"
#include "core/image/power.h"

namespace warplight {

struct FileContent;

/// A curve between samples and light, both with 1 for white: a straight toe, and then a power. It
/// is mirrored below 0 and continued above 1.
struct TransferCurve {
  [[nodiscard]] WL_HD float operator()(float value) const {
    const float magnitude = fabsf(value);
    const float curved =
        fmaf(portable_power(fmaf(magnitude, in_gain, in_offset), exponent), out_gain, out_offset);
    const float straight = value * toe_slope;
    return magnitude < toe_end ? straight : copysignf(curved, value);
  }
  [[nodiscard]] TransferCurve inverse() const;
  bool operator==(const TransferCurve&) const = default;

  // In the order of an ICC parametric curve's g, a, b, c and d. The defaults change nothing.
  float exponent = 1;
  float in_gain = 1;
  float in_offset = 0;
  float toe_slope = 1;
  float toe_end = std::numeric_limits<float>::infinity();
  float out_gain = 1;
  float out_offset = 0;
};

/// From samples to light.
constexpr TransferCurve srgb_curve{2.4F, 1 / 1.055F, 0.055F / 1.055F, 1 / 12.92F, 0.04045F};

/// The colours that an image's samples stand for. The engine makes one for each distinct statement
/// that a file makes, and it never changes or goes away, so a Format holds only its address.
struct ColourSpace {
  /// That of a Format, where null is sRGB.
  static const ColourSpace& of(const ColourSpace* space);

  /// Whether the samples are sRGB's, whatever profile says so.
  [[nodiscard]] bool is_srgb() const {
    return !table && curve == srgb_curve && to_srgb == Matrix3{};
  }

  TransferCurve curve = srgb_curve;
  Matrix3 to_srgb = {};  ///< In linear light. White stays white.
  /// Where one curve and a matrix cannot describe it, a 3D table takes it to `with_srgb_curve`
  /// instead. There is no way back.
  std::shared_ptr<const FileContent> table = {};
  /// The same primaries under sRGB's curve, where this has another.
  const ColourSpace* with_srgb_curve = nullptr;
  /// The file held light or an HDR signal, which was given the sRGB curve as it was read.
  bool recoded = false;
  /// The ICC profiles that a colour and a gray file are written with. One may be the source's own.
  std::string rgb_profile = {};
  std::string gray_profile = {};
};

}  // namespace warplight
