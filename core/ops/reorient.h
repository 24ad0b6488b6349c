#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// Flips or turns by moving whole pixels: output (x, y) is input `origin + x · across + y · down`.
struct Reorient {
  struct Offset {
    int x;
    int y;
  };

  [[nodiscard]] WL_HD Offset source_of(int x, int y) const {
    return {origin.x + x * across.x + y * down.x, origin.y + x * across.y + y * down.y};
  }
  [[nodiscard]] Rect needs(Rect region) const {
    const Offset a = source_of(region.x, region.y);
    const Offset b = source_of(region.right() - 1, region.bottom() - 1);
    return Rect::between(std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x) + 1,
                         std::max(a.y, b.y) + 1);
  }
  [[nodiscard]] static double cost() { return 1; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    const Offset from = source_of(x, y);
    return source(from.x, from.y);
  }

  static constexpr Border border = Border::zero;
  Offset origin;
  Offset across{1, 0};
  Offset down{0, 1};
};

}  // namespace warplight
