#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct ChangeDepth {
  static Operation declare() {
    return {.name = "depth",
            .group = Group::tone,
            .help = "Changes the sample type; float keeps what integers would clip",
            .meaning = "Scales every sample, alpha too, to the new full scale: 255, 65535 or 1.0.",
            .parameters = {{.name = "to",
                            .help = "The new sample type",
                            .kind = ParameterKind::choice,
                            .initial = "8",
                            .choices = {"8", "16", "float"}}},
            .starter = "to=float"};
  }
  static void lower(const Step& step, auto& stages) { convert(step.choice<Depth>("to"), stages); }

  static void convert(Depth to, auto& stages) {
    const Format from = stages.format();
    if (from.depth == to) return;
    const float ratio = full_scale(to) / from.full();
    const bool widens = ratio > 1;
    stages.add(ChangeDepth{widens ? ratio : 1, widens ? 1 : from.full() / full_scale(to), to},
               from.at_depth(to));
  }

  static constexpr int cost = 8;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    // A true division, so that level n of 8 bits is the very float that `from_levels(n)` gives.
    const auto scale = [this](float value) { return value * factor / divisor; };
    return {scale(pixel.r), scale(pixel.g), scale(pixel.b), quantize(scale(pixel.a), to)};
  }

  float factor;
  float divisor;
  Depth to;
};

}  // namespace warplight
