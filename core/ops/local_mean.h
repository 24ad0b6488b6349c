#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// What becomes of a local mean: it is the result, or the pixel is sharpened or thresholded by it.
struct MeanUse {
  enum class Kind : std::uint8_t { mean, sharpen, threshold };

  [[nodiscard]] WL_HD Pixel operator()(Pixel mean, Pixel original) const {
    if (kind == Kind::mean) return mean;
    return original.map(mean, [this](float value, float local) {
      if (kind == Kind::threshold)
        return value > quantize(local, depth) - margin ? full_scale(depth) - amount : amount;
      return fabsf(value - local) < margin ? value : fmaf(amount, value - local, value);
    });
  }

  Kind kind = Kind::mean;
  Depth depth = Depth::u8;
  float margin = 0;
  float amount = 0;  ///< Of sharpening, or what a threshold gives a pixel that is not above it.
};

}  // namespace warplight
