#pragma once

#include <algorithm>
#include <cmath>

#include "core/image/geometry.h"

// OpenGL's rule for a picture's smaller copies: each is half the last, rounded down.
namespace warplight {

inline int mip_levels(Size size) { return 1 + std::ilogb(std::max(size.width, size.height)); }

inline Size mip_size(Size size, int level) {
  return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

/// The pixels of an image of size `to` that cover a part of one of size `from`.
inline Rect covering(Rect part, Size from, Size to) {
  const auto down = [](std::int64_t at, int was, int is) {
    return static_cast<int>(at * is / was);
  };
  const auto up = [](std::int64_t at, int was, int is) {
    return static_cast<int>(divide_up<std::int64_t>(at * is, was));
  };
  return Rect::between(down(part.x, from.width, to.width), down(part.y, from.height, to.height),
                       up(part.right(), from.width, to.width),
                       up(part.bottom(), from.height, to.height));
}

}  // namespace warplight
