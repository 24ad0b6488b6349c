#pragma once

#include "core/ops/smoothing.h"

namespace warplight {

struct Sharpen {
  static Operation declare() {
    return {
        .name = "sharpen",
        .group = Group::neighbourhood,
        .help = "Brings out detail with an unsharp mask",
        .meaning =
            "v + amount · (v − blur), with the blur unrounded, wherever |v − blur| is at least the "
            "threshold.",
        .parameters = {{.name = "sigma",
                        .help = "The size of the detail",
                        .initial = "1",
                        .range = {0, 250},
                        .usual = {0, 10},
                        .unit = in_pixels},
                       {.name = "amount",
                        .help = "The strength",
                        .initial = "1",
                        .range = {0, 20},
                        .usual = {0, 4}},
                       {.name = "threshold",
                        .help = "Smaller differences, such as noise, are left",
                        .initial = "0",
                        .range = {0, 255},
                        .usual = {0, 30},
                        .unit = "levels"},
                       border_parameter("reflect101")},
        .precision = Precision::carried,
        .tolerance = rounded,
        // OpenCV sums in another order, which can put a difference on the threshold's other side.
        .cpu_tolerance = Tolerance{.levels = 1, .deep = 1e-4, .stray_share = 0.001},
        .cpu_tolerance_of = [](const Step& step) {
          return step.number("threshold") > 0 ? *step.operation().cpu_tolerance : rounded;
        }};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("amount") == 0) return;
    const auto bell = Smoothing::Bell::of_sigma(step.number("sigma"));
    const Format format = stages.format();
    Smoothing::add(bell, bell, step.choice<Border>("border"), format.alpha,
                   {MeanUse::Kind::sharpen, format.depth,
                    format.from_levels(step.number("threshold")), step.real("amount")},
                   stages);
  }
};

}  // namespace warplight
