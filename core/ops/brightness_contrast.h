#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct BrightnessContrast {
  static Operation declare() {
    return {.name = "brightness-contrast",
            .group = Group::tone,
            .help = "Shifts the tones, and stretches them about mid-gray",
            .meaning = "(v − 127.5) · contrast + 127.5 + brightness.",
            .parameters = {{.name = "brightness",
                            .help = "Added to every sample",
                            .initial = "0",
                            .range = {-255, 255},
                            .usual = {-100, 100},
                            .unit = "levels"},
                           {.name = "contrast",
                            .help = "The factor on the distance from mid-gray",
                            .initial = "1",
                            .range = {0, 100},
                            .usual = {0, 3}}},
            .sees = Sees::srgb,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const double offset = 127.5 * (1 - step.number("contrast")) + step.number("brightness");
    stages.add(BrightnessContrast{step.real("contrast"), stages.format().from_levels(offset)});
  }

  static constexpr int cost = 2;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return fmaf(value, gain, offset);
  }

  float gain;
  float offset;
};

}  // namespace warplight
