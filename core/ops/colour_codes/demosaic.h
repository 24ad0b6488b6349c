#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// OpenCV's bilinear demosaicing of a Bayer mosaic, which is a gray image.
struct Demosaic {
  [[nodiscard]] static Rect needs(Rect region) { return region.grown(2, 2); }
  [[nodiscard]] static double cost() { return 4; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    // The outermost pixels repeat their neighbours.
    const auto inner = [](int place, int length) {
      return length < 3 ? place : std::clamp(place, 1, length - 2);
    };
    x = inner(x, size.width);
    y = inner(y, size.height);
    return interpolated([&](int dx, int dy) { return source(x + dx, y + dy).r; }, is_green(x, y),
                        is_red_row(y));
  }

  [[nodiscard]] constexpr bool is_red_row(int y) const { return (y & 1) == red_y; }
  [[nodiscard]] constexpr bool is_green(int x, int y) const {
    return ((x + y + red_x + red_y) & 1) != 0;
  }

  /// `near(dx, dy)` gives the samples round a pixel.
  template <class Near>
  [[nodiscard]] WL_HD Pixel interpolated(Near near, bool on_green, bool in_red_row) const {
    const float beside = near(-1, 0) + near(1, 0);
    const float upright = near(0, -1) + near(0, 1);
    const float corners = (near(-1, -1) + near(1, -1)) + (near(-1, 1) + near(1, 1));
    const float of_row = on_green ? fmaf(beside, 0.5F, tie_break) : near(0, 0);
    const float green = on_green ? near(0, 0) : fmaf(beside + upright, 0.25F, tie_break);
    const float other = on_green ? fmaf(upright, 0.5F, tie_break) : fmaf(corners, 0.25F, tie_break);
    return {in_red_row ? of_row : other, green, in_red_row ? other : of_row};
  }

  static constexpr Border border = Border::reflect101;
  Size size;
  int red_x;  ///< Where red lies in each 2×2.
  int red_y;
  float tie_break;  ///< On integer samples it makes a half round up.
};

}  // namespace warplight
