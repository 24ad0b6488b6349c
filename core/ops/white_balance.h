#pragma once

#include "core/ops/exposure.h"

namespace warplight {

struct WhiteBalance {
  static Operation declare() {
    return {.name = "white-balance",
            .group = Group::tone,
            .help = "Removes or adds a colour cast",
            .meaning =
                "Gains in linear light of 2^(temperature/100) on red, 2^(−tint/200) on green and "
                "2^(−temperature/100) on blue, each divided by 0.2126 R + 0.7152 G + 0.0722 B of "
                "the three, so that gray keeps its luminance.",
            .parameters = {{.name = "temperature",
                            .help = "Above 0 is warmer",
                            .initial = "0",
                            .range = {-100, 100}},
                           {.name = "tint",
                            .help = "Above 0 is more magenta, and below more green",
                            .initial = "0",
                            .range = {-100, 100}}},
            .sees = Sees::light,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const float red = std::exp2(step.real("temperature") / 100);
    const float green = std::exp2(step.real("tint") / -200);
    if (red == 1 && green == 1) return;
    const float luminance = 0.2126F * red + 0.7152F * green + 0.0722F / red;
    stages.need_colour();
    stages.convert(nullptr, Depth::f32, true);
    stages.add(Exposure{{red / luminance, green / luminance, 1 / red / luminance}});
  }
};

}  // namespace warplight
