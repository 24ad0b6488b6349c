#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Channel {
  static Operation declare() {
    return {.name = "channel",
            .group = Group::colour,
            .help = "Shows one channel as gray",
            .meaning = "That channel's samples. An image without alpha has an opaque one.",
            .parameters = {{.name = "pick",
                            .help = "The channel",
                            .kind = ParameterKind::choice,
                            .initial = "red",
                            .choices = {"red", "green", "blue", "alpha"}}}};
  }
  static void lower(const Step& step, auto& stages) {
    const int pick = step.choice<int>("pick");
    const Format gray = stages.format().in_gray();
    stages.add(Channel{pick}, pick == 3 ? gray.as_data() : gray);
  }

  static constexpr int cost = 1;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    return pixel.with_gray(pixel.channel(pick));
  }

  int pick;
};

}  // namespace warplight
