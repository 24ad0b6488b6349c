#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Gray {
  static Operation declare() {
    return {.name = "gray",
            .group = Group::colour,
            .help = "Keeps only the brightness",
            .meaning =
                "OpenCV's RGB2GRAY: (9798 R + 19235 G + 3735 B + 16384) >> 15 on integer samples, "
                "and 0.299 R + 0.587 G + 0.114 B on float. For the same look in every colour "
                "space, use saturation amount=0."};
  }
  static void lower(const Step& /*step*/, auto& stages) { stages.need_gray(); }

  static constexpr int cost = 6;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    return pixel.with_gray(gray_of(pixel, depth));
  }

  Depth depth;
};

}  // namespace warplight
