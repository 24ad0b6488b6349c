#pragma once

#include "core/ops/masks/lines.h"

namespace warplight {

struct BrushMask : LineGrid {
  static Operation declare() {
    return {.name = "mask-brush",
            .group = Group::mask,
            .help = "Makes a mask of painted strokes",
            .meaning =
                "Starts black. Each stroke in turn moves the mask towards white, or towards black "
                "if it erases, by its opacity times a smoothstep of the distance from its path. A "
                "stroke may give its own size, softness and opacity.",
            .parameters = mask_parameters(brush_parameters("0.05"))};
  }
  static void lower(const Step& step, auto& stages) {
    const Strokes strokes = strokes_of(step);
    if (std::ranges::any_of(strokes, [](const Stroke& stroke) { return stroke.dx || stroke.dy; }))
      throw Error("dx and dy are for the strokes of heal and clone");
    BrushMask mask;
    const Constants laid_out =
        mask.lay_out(lines_of(strokes, stages.size()), stages.size(), Touches::near);
    stages.start(mask, laid_out);
  }

  [[nodiscard]] WL_HD float share_at(const float* numbers, int x, int y) const {
    float share = 0;
    for_each_stroke(numbers, x, y, [&](int /*stroke*/, float cover) {
      share = fmaf(cover, cover < 0 ? share : 1 - share, share);
    });
    return share;
  }
};

}  // namespace warplight
