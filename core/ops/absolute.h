#pragma once

#include "core/ops/arithmetic.h"

namespace warplight {

struct Abs {
  static Operation declare() {
    return {.name = "abs",
            .group = Group::tone,
            .help = "Drops the sign of each sample",
            .meaning =
                "The absolute value. Only float has a sign, so put depth to=float before the step "
                "that can give one."};
  }
  static void lower(const Step& /*step*/, auto& stages) {
    if (stages.format().depth == Depth::f32) stages.add(WithValue<AbsoluteDifference>{0, {1}});
  }
};

}  // namespace warplight
