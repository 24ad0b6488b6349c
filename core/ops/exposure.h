#pragma once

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
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    // One gain on all three colours is the same in any primaries.
    const float gain = std::exp2(step.real("stops"));
    if (gain != 1) stages.add(Exposure{{gain, gain, gain}});
  }

  static constexpr int cost = 1;
  WL_HD float operator()(float light, const Site& site) const {
    return light * gains.channel(site.channel);
  }

  Pixel gains;
};

}  // namespace warplight
