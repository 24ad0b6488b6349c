#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Split {
  static Operation declare() {
    return {.name = "split",
            .group = Group::geometry,
            .help = "Stacks the channels as gray planes, one below another",
            .meaning =
                "Red, green, blue and any alpha, from the top down. In memory that is the planar "
                "order that --layout chw writes.",
            .sees = Sees::data};
  }
  static void lower(const Step& /*step*/, auto& stages) { add(stages); }
  static void add(auto& stages) {
    const Size size = stages.size();
    const Format format = stages.format();
    if (format.planes() == 1) return;
    stages.add(Split{size.height, format.colour ? 3 : 1, format.planes()},
               Shape{checked_size(size.width, 1. * size.height * format.planes(), "the result"),
                     {format.depth, false}});
  }

  [[nodiscard]] Rect needs(Rect region) const {
    if (region.y / height != (region.bottom() - 1) / height)
      return {region.x, 0, region.width, height};
    return {region.x, region.y % height, region.width, region.height};
  }
  [[nodiscard]] static double cost() { return 1; }

  [[nodiscard]] constexpr int channel_of(int plane) const { return plane < colours ? plane : 3; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    return Pixel{}.with_gray(source(x, y % height).channel(channel_of(y / height)));
  }

  static constexpr Border border = Border::replicate;
  int height;  ///< Of a plane.
  int colours;
  int planes;
};

}  // namespace warplight
