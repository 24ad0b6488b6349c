#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct ShadowsHighlights {
  static Operation declare() {
    return {
        .name = "shadows-highlights",
        .group = Group::colour,
        .help = "Lifts or lowers the dark and the light parts, keeping hue",
        .meaning =
            "Multiplies each colour by 1 + shadows/100 · (1 − y)² + highlights/100 · y · (1 − y), "
            "where y is the luma from 0 to 1. Black and white stay, and tones keep their order.",
        .parameters = {{.name = "shadows",
                        .help = "Above 0 lifts the dark parts",
                        .initial = "0",
                        .range = {-100, 100}},
                       {.name = "highlights",
                        .help = "Below 0 brings the light parts down",
                        .initial = "0",
                        .range = {-100, 100}}},
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    stages.add(ShadowsHighlights{step.real("shadows") / 100, step.real("highlights") / 100,
                                 1 / stages.format().full()});
  }

  static constexpr int cost = 16;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const float y = clamp_to(luma(pixel) * per_full, 0, 1);
    const float gain = fmaf(fmaf(shadows, 1 - y, highlights * y), 1 - y, 1);
    return pixel.map([=](float value) { return value * gain; });
  }

  float shadows;
  float highlights;
  float per_full;
};

}  // namespace warplight
