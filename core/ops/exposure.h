#pragma once

#include "core/definition.h"

namespace warplight {

struct Exposure {
  static Operation declare() {
    return {.name = "exposure",
            .group = Group::tone,
            .help = "Lets in more or less light, as a camera would",
            .meaning = "Multiplies by 2^stops in linear light, through the sRGB curve.",
            .parameters = {{.name = "stops",
                            .help = "Each stop doubles the light",
                            .initial = "0",
                            .range = {-20, 20},
                            .usual = {-3, 3},
                            .unit = "stops"}},
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("stops") == 0) return;
    stages.add(Exposure{std::exp2(step.real("stops")), stages.format().full()});
  }

  static constexpr int arithmetic = 24;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return with_gain(value, gain, full);
  }

  float gain;
  float full;
};

}  // namespace warplight
