#pragma once

#include "core/ops/channel_values.h"

namespace warplight {

struct InRange {
  static Operation declare() {
    return {.name = "in-range",
            .group = Group::colour,
            .help = "Makes white the pixels whose channels all lie between two bounds",
            .meaning = "OpenCV's inRange: white where low ≤ v ≤ high in every colour, else black.",
            .parameters = {channels_parameter("low", "The least, for all channels or for each",
                                              "0,0,0", {0, 128}, "levels"),
                           channels_parameter("high", "The most, for all channels or for each",
                                              "255,255,255", {128, 255}, "levels")},
            .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    stages.add(InRange{pixel_of_levels(channel_values(step, "low"), format),
                       pixel_of_levels(channel_values(step, "high"), format), format.full()},
               format.in_gray());
  }

  static constexpr int cost = 7;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    // Without a short circuit, a loop of these is vectorised.
    const auto holds = [&](int channel) {
      const float value = pixel.channel(channel);
      return static_cast<int>(value >= low.channel(channel)) &
             static_cast<int>(value <= high.channel(channel));
    };
    return pixel.with_gray((holds(0) & holds(1) & holds(2)) != 0 ? full : 0);
  }

  Pixel low;
  Pixel high;
  float full;
};

}  // namespace warplight
