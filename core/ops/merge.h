#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// Takes one channel from a gray second image.
struct Merge {
  static constexpr std::array<std::string_view, 4> channels = {"red", "green", "blue", "alpha"};

  static Operation declare() {
    const auto image = [](int channel, std::string_view help) {
      return Parameter{.name = channels.at(channel), .help = help, .kind = ParameterKind::image};
    };
    return {.name = "merge",
            .group = Group::two_images,
            .help = "Puts gray images into the channels of this one",
            .meaning =
                "OpenCV's merge. Each channel that is given an image becomes that image's gray, at "
                "this one's depth. The others stay as they are.",
            .parameters = {image(0, "The first channel"), image(1, "The second channel"),
                           image(2, "The third channel"), image(3, "The opacity")},
            .starter = "red=@source"};
  }
  static void lower(const Step& step, auto& stages) {
    if (std::ranges::none_of(channels, [&](std::string_view name) { return step.has(name); }))
      throw Error("it has nothing to merge; give red, green, blue or alpha a PATH or an @NAME");
    for (int channel = 0; channel < std::ssize(channels); ++channel) {
      const std::string_view name = channels.at(channel);
      if (!step.has(name)) continue;
      auto gray = stages.second_image(stages.image(step, name, true));
      if (gray.size() != stages.size()) {
        throw Error(concat(step.text(name), " is ", to_text(gray.size()), " and the image is ",
                           to_text(stages.size()), "; make them equal"));
      }
      gray.need_gray();
      gray.convert(stages.format().depth);
      Format merged = stages.format();
      (name == "alpha" ? merged.alpha : merged.colour) = true;
      stages.add(Merge{channel}, merged, Given{.images = {gray.node()}});
    }
  }

  static constexpr int cost = 4;
  static constexpr bool reads_second_image = true;
  static constexpr bool only_in_colour = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const auto sample = [&](int index) {
      return index == channel ? site.other.r : pixel.channel(index);
    };
    return {sample(0), sample(1), sample(2), sample(3)};
  }

  int channel;
};

}  // namespace warplight
