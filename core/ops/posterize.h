#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Posterize {
  static Operation declare() {
    return {.name = "posterize",
            .group = Group::tone,
            .help = "Reduces each channel to a few values",
            .meaning = "The nearest of `levels` evenly spaced values from black to white.",
            .parameters = {{.name = "levels",
                            .help = "How many values remain",
                            .kind = ParameterKind::integer,
                            .initial = "4",
                            .range = {2, 256},
                            .usual = {2, 16}}},
            .sees = Sees::srgb};
  }
  static void lower(const Step& step, auto& stages) {
    const float gaps = step.real("levels") - 1;
    const float full = stages.format().full();
    stages.add(Posterize{gaps, gaps / full, full / gaps});
  }

  static constexpr int cost = 6;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return round_sample(value * per_gap, gaps) * gap;
  }

  float gaps;
  float per_gap;
  float gap;
};

}  // namespace warplight
