#pragma once

#include "core/ops/channel_values.h"

namespace warplight {

struct Standardize {
  static Operation declare() {
    return {
        .name = "standardize",
        .group = Group::colour,
        .help = "Gives the floats that a neural network takes",
        .meaning =
            "(v − mean) / std, where v runs from 0 to 1, as torchvision's Normalize has it. The "
            "result is float.",
        .parameters = {channels_parameter("mean", "For all channels or for each", "0,0,0", {0, 1},
                                          "× white"),
                       channels_parameter("std", "For all channels or for each; not 0", "1,1,1",
                                          {0.1, 1}, "× white")},
        .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    const ChannelValues mean = channel_values(step, "mean");
    const ChannelValues deviation = channel_values(step, "std");
    if (std::ranges::any_of(deviation, [](double one) { return std::abs(one) < 1e-9; }))
      throw Error("std is zero; it takes any other number, at least 1e-9 in size");
    if (!are_equal(mean) || !are_equal(deviation)) stages.need_colour();
    const auto pixel = [](const ChannelValues& values) {
      return Pixel{static_cast<float>(values[0]), static_cast<float>(values[1]),
                   static_cast<float>(values[2])};
    };
    stages.convert(Depth::f32);
    stages.add(Standardize{pixel(mean), pixel(deviation)});
  }

  static constexpr int cost = 8;
  WL_HD float operator()(float value, const Site& site) const {
    return (value - mean.channel(site.channel)) / deviation.channel(site.channel);
  }

  Pixel mean;
  Pixel deviation;
};

}  // namespace warplight
