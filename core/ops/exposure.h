#pragma once

#include "core/image/colour_space.h"
#include "core/ops/definition.h"

namespace warplight {

struct Exposure {
  static Operation declare() {
    return {.name = "exposure",
            .group = Group::tone,
            .help = "Lets in more or less light, as a camera would",
            .meaning = "Multiplies by 2^stops in linear light.",
            .parameters = {{.name = "stops",
                            .help = "Each stop doubles the light",
                            .initial = "0",
                            .range = {-20, 20},
                            .usual = {-3, 3},
                            .unit = "stops"}},
            .sees = Sees::light,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("stops") == 0) return;
    const float gain = std::exp2(step.real("stops"));
    // One gain on all three colours is the same in any primaries.
    const ColourSpace& space = ColourSpace::of(stages.format().space);
    if (space.table || space.curve != srgb_curve)
      return stages.scale_light(Matrix3::diagonal(gain, gain, gain));
    stages.add(Exposure{gain, stages.format().full()});
  }

  static constexpr int cost = 24;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return with_gain(value, gain, full);
  }

  float gain;
  float full;
};

}  // namespace warplight
