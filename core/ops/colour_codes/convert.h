#pragma once

#include "core/ops/colour_codes/demosaic.h"
#include "core/ops/colour_codes/hue.h"
#include "core/ops/colour_codes/lab.h"
#include "core/ops/colour_codes/nv12.h"
#include "core/ops/colour_codes/ycrcb.h"

namespace warplight {

struct SwapRedAndBlue {
  static constexpr int cost = 1;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    return {pixel.b, pixel.g, pixel.r, pixel.a};
  }
};

/// OpenCV's cvtColor.
struct Convert {
  static Operation declare();
  static void lower(const Step& step, Lowering& stages);
};

}  // namespace warplight
