#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Invert {
  static Operation declare() {
    return {.name = "invert",
            .group = Group::tone,
            .help = "Makes the negative",
            .meaning = "255 − v, as OpenCV's bitwise_not."};
  }
  static void lower(const Step& /*step*/, auto& stages) {
    stages.add(Invert{stages.format().full()});
  }

  static constexpr int cost = 1;
  WL_HD float operator()(float value, const Site& /*site*/) const { return full - value; }

  float full;
};

}  // namespace warplight
