#pragma once

#include "core/ops/warps/warp.h"

namespace warplight {

/// Places that are read from float images.
struct TabledMap {
  static constexpr int cost = 8;

  [[nodiscard]] WL_HD WarpPlace place(int x, int y, bool whole) const {
    // The second of two channels is held as alpha.
    return {WarpPlace::rounded(*across.at<const float>(x, y), whole),
            WarpPlace::rounded(down.at<const float>(x, y)[down.channels - 1], whole)};
  }
  [[nodiscard]] static std::array<Stretch, 2> extents(Rect /*region*/) { return {}; }

  Rows across;
  Rows down;
};

/// Any pixel may be wanted anywhere, so it sees the whole image.
struct Remap : Warp<TabledMap> {
  static Operation declare() {
    const auto image = [](std::string_view name, std::string_view help) {
      return Parameter{.name = name, .help = help, .kind = ParameterKind::image};
    };
    Parameter both = image("map", "Both in one float image of two channels");
    both.excludes = {"x", "y"};
    return {.name = "remap",
            .group = Group::geometry,
            .help = "Takes each pixel from the place that a map gives",
            .meaning =
                "OpenCV's remap, with places as for affine. The result has the size of the maps.",
            .parameters = warp_parameters(
                {image("x", "The column to take each pixel from, as a gray float image"),
                 image("y", "The row, likewise"), both}),
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const bool is_one = step.has("map");
    if (!is_one && !(step.has("x") && step.has("y")))
      throw Error("no map is chosen; give x=PATH and y=PATH, or map=PATH");
    const auto map = [&](std::string_view name) {
      const Node node = stages.image(step, name, true);
      if (node.shape.format.as_data() == Format{Depth::f32, false, is_one}) return node;
      throw Error(concat(step.text(name), " is ", to_text(node.shape.format), "; ", name, " takes ",
                         is_one ? "two channels" : "one channel",
                         " of float, such as a .npy of float32"));
    };
    const Node across = map(is_one ? "map" : "x");
    const Node down = map(is_one ? "map" : "y");
    if (across.shape.size != down.shape.size) {
      throw Error(concat("x is ", to_text(across.shape.size), " and y is ",
                         to_text(down.shape.size), "; make them equal"));
    }
    const Warp<TabledMap> warp = warp_of(TabledMap{}, step, stages);
    stages.add(Remap{warp}, Shape{across.shape.size, stages.format()},
               Given{.images = {across, down}});
  }

  [[nodiscard]] Rect needs(Rect region, std::size_t input = 0) const {
    return input == 0 ? Rect::of(size) : region;
  }
  void take(std::span<const Rows> others) { map = {others[0], others[1]}; }

  static constexpr bool is_whole = true;
};

}  // namespace warplight
