#pragma once

#include "core/ops/approximate.h"
#include "core/ops/definition.h"

namespace warplight {

struct Vignette {
  static Operation declare() {
    return {.name = "vignette",
            .group = Group::colour,
            .help = "Darkens towards the corners",
            .meaning =
                "Multiplies by 1 − amount · s, where s is a smoothstep from radius − softness/2 to "
                "radius + softness/2 of the distance from the centre, on an ellipse that is 1 at "
                "the corners.",
            .parameters =
                {{.name = "amount", .help = "Below 0 lightens", .initial = "0.5", .range = {-1, 1}},
                 {.name = "radius",
                  .help = "Where half of the darkening is reached",
                  .initial = "0.75",
                  .range = {0, 2},
                  .usual = {0.2, 1.3}},
                 {.name = "softness",
                  .help = "The width of the transition",
                  .initial = "0.5",
                  .range = {0, 2},
                  .usual = {0, 1.5}}},
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const auto width = static_cast<float>(stages.size().width);
    const auto height = static_cast<float>(stages.size().height);
    const float softness = std::max(step.real("softness"), 1e-6F);
    stages.add(Vignette{(width - 1) / 2, (height - 1) / 2, std::sqrt(2.F) / width,
                        std::sqrt(2.F) / height, step.real("radius") - softness / 2, 1 / softness,
                        step.real("amount")});
  }

  static constexpr int cost = 24;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const float dx = (static_cast<float>(site.x) - centre_x) * per_column;
    const float dy = (static_cast<float>(site.y) - centre_y) * per_row;
    const float gain =
        fmaf(-amount, smoothstep((square_root(fmaf(dx, dx, dy * dy)) - start) * per_softness), 1);
    return pixel.map([=](float value) { return value * gain; });
  }

  float centre_x, centre_y;
  float per_column, per_row;
  float start;
  float per_softness;
  float amount;
};

}  // namespace warplight
