#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Vibrance {
  static Operation declare() {
    return {.name = "vibrance",
            .group = Group::colour,
            .help = "Strengthens dull colours more than vivid ones",
            .meaning =
                "Saturation by 1 + amount/100 · (1 − (max − min)/255), over a pixel's three "
                "colours. Gray stays gray.",
            .parameters =
                {{.name = "amount", .help = "Below 0 mutes", .initial = "0", .range = {-100, 100}}},
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (!stages.format().colour || step.number("amount") == 0) return;
    stages.add(Vibrance{step.real("amount") / 100, 1 / stages.format().full()});
  }

  static constexpr int cost = 24;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    // Half the sum of the three distances is the largest less the smallest.
    const float spread =
        (fabsf(pixel.r - pixel.g) + fabsf(pixel.g - pixel.b) + fabsf(pixel.b - pixel.r)) / 2;
    const float factor = fmaf(amount, 1 - clamp_to(spread * per_full, 0, 1), 1);
    const float y = luma(pixel);
    return pixel.map([&](float value) { return fmaf(value - y, factor, y); });
  }

  float amount;
  float per_full;
};

}  // namespace warplight
