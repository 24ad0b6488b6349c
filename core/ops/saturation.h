#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Saturation {
  static Operation declare() {
    return {
        .name = "saturation",
        .group = Group::colour,
        .help = "Strengthens or weakens every colour",
        .meaning = "y + (v − y) · amount, with y = 0.299 R + 0.587 G + 0.114 B. Gray stays gray.",
        .parameters = {{.name = "amount",
                        .help = "0 leaves no colour, and 1 changes nothing",
                        .initial = "1",
                        .range = {0, 10},
                        .usual = {0, 3}}},
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (!stages.format().colour || step.number("amount") == 1) return;
    stages.add(Saturation{step.real("amount")});
  }

  static constexpr int cost = 14;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const float y = luma(pixel);
    return pixel.map([&](float value) { return fmaf(value - y, amount, y); });
  }

  float amount;
};

}  // namespace warplight
