#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// Decodes 8-bit gray that holds a plane of luma above a plane of chroma pairs, one for each 2×2.
/// The image is both of its inputs, because a region reads two parts of it that lie far apart.
struct FromNv12 {
  [[nodiscard]] Rect needs(Rect region, std::size_t input = 0) const {
    if (input == 0) return region;
    return Rect::between(region.x & -2, height + region.y / 2, round_up(region.right(), 2),
                         height + divide_up(region.bottom(), 2));
  }
  [[nodiscard]] static double cost() { return 4; }
  void take(std::span<const Rows> others) { chroma = others[0]; }

  /// OpenCV's BT.601 of limited range, in 20 fractional bits. The colours are not yet clamped.
  [[nodiscard]] WL_HD std::array<int, 3> colours(int luma, int first, int second) const {
    constexpr int bits = 20;
    const int u = (v_first ? second : first) - 128;
    const int v = (v_first ? first : second) - 128;
    const int y = std::max(luma - 16, 0) * 1220542 + (1 << (bits - 1));
    const int red = (y + 1673527 * v) >> bits;
    const int blue = (y + 2116026 * u) >> bits;
    return {to_bgr ? blue : red, (y - 852492 * v - 409993 * u) >> bits, to_bgr ? red : blue};
  }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    const auto* pair = chroma.at<const std::uint8_t>(x & -2, height + y / 2);
    const auto [r, g, b] = colours(static_cast<int>(source(x, y).r), pair[0], pair[1]);
    return {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b)};
  }

  static constexpr Border border = Border::replicate;
  int height;  ///< Of the picture.
  bool v_first;
  bool to_bgr;
  Rows chroma = {};
};

}  // namespace warplight
