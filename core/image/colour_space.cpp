#include "core/image/colour_space.h"

namespace warplight {

TransferCurve TransferCurve::inverse() const {
  // A flat toe has no inverse, and ends at 0, so its slope is never used.
  return {.exponent = 1 / exponent,
          .in_gain = 1 / out_gain,
          .in_offset = -out_offset / out_gain,
          .toe_slope = toe_slope > 0 ? 1 / toe_slope : 0,
          .toe_end = toe_end * toe_slope,
          .out_gain = 1 / in_gain,
          .out_offset = -in_offset / in_gain};
}

const ColourSpace& ColourSpace::of(const ColourSpace* space) {
  static const ColourSpace srgb;
  return space != nullptr ? *space : srgb;
}

}  // namespace warplight
