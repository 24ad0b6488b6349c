#pragma once

#include "core/ops/reorient.h"

namespace warplight {

struct Flip {
  static Operation declare() {
    return {.name = "flip",
            .group = Group::geometry,
            .help = "Mirrors the image",
            .meaning = "horizontal swaps left and right, and vertical swaps top and bottom.",
            .parameters = {{.name = "axis",
                            .help = "The direction in which pixels move",
                            .kind = ParameterKind::choice,
                            .initial = "horizontal",
                            .choices = {"horizontal", "vertical"}}},
            .precision = Precision::carried};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    stages.add(step.choice<int>("axis") == 0 ? Reorient{{size.width - 1, 0}, {-1, 0}, {0, 1}}
                                             : Reorient{{0, size.height - 1}, {1, 0}, {0, -1}});
  }
};

}  // namespace warplight
