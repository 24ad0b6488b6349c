#pragma once

#include "core/ops/mix.h"

// As in OpenCV, a binary image is 8-bit gray in which any sample but 0 is set.
namespace warplight {

struct AsBinary {
  static constexpr Format format{.colour = false};

  /// Of the image's gray.
  static void convert(auto& stages) {
    stages.need_gray();
    if (stages.format().as_data() != format) stages.add(AsBinary{}, format);
    stages.make_data();
  }
  static Node mask_of(const Step& step, auto& stages) {
    auto mask = stages.branch(gray_of(step, "mask", stages), "binary mask");
    convert(mask);
    return mask.node();
  }

  static constexpr int cost = 2;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    constexpr float white = full_scale(Depth::u8);
    return Pixel{.a = white}.with_gray(pixel.r != 0 ? white : 0);
  }
};

}  // namespace warplight
