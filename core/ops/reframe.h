#pragma once

#include "core/ops/surround.h"

namespace warplight {

/// Gives any rectangle of an image and of what surrounds it, which crops or pads.
struct Reframe : Surround {
  static void to(Rect frame, auto& stages, Surround surround = {}) {
    if (frame == Rect::of(stages.size())) return;
    stages.add(Reframe{surround, frame.x, frame.y, stages.size()},
               Shape{frame.size(), stages.format()});
  }

  [[nodiscard]] Rect needs(Rect region) const {
    return stand_ins({region.x + left, region.y + top, region.width, region.height}, size);
  }
  [[nodiscard]] static double cost() { return 1; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    return read(source, size, x + left, y + top);
  }

  int left;
  int top;
  Size size;  ///< Of the input.
};

}  // namespace warplight
