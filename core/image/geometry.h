#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warplight {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

/// A rectangle in the coordinates of a whole image. The right and bottom edges lie outside it.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }
  static constexpr Rect between(int left, int top, int right, int bottom) {
    return {left, top, std::max(right - left, 0), std::max(bottom - top, 0)};
  }

  [[nodiscard]] constexpr int right() const { return x + width; }
  [[nodiscard]] constexpr int bottom() const { return y + height; }
  [[nodiscard]] constexpr Size size() const { return {width, height}; }
  [[nodiscard]] constexpr bool contains(int column, int row) const {
    return column >= x && column < right() && row >= y && row < bottom();
  }
  [[nodiscard]] constexpr Rect grown(int across, int down) const {
    return {x - across, y - down, width + 2 * across, height + 2 * down};
  }
  /// The pixels of `bounds` that are nearest to this rectangle's own. Never empty.
  [[nodiscard]] constexpr Rect clamped(Rect bounds) const {
    return between(std::clamp(x, bounds.x, bounds.right() - 1),
                   std::clamp(y, bounds.y, bounds.bottom() - 1),
                   std::clamp(right(), bounds.x + 1, bounds.right()),
                   std::clamp(bottom(), bounds.y + 1, bounds.bottom()));
  }
  /// It may be empty.
  [[nodiscard]] constexpr Rect overlap(Rect other) const {
    return between(std::max(x, other.x), std::max(y, other.y), std::min(right(), other.right()),
                   std::min(bottom(), other.bottom()));
  }
  /// The least rectangle that holds the pixels of both.
  [[nodiscard]] constexpr Rect united(Rect other) const {
    if (size().area() == 0 || other.size().area() == 0) return size().area() == 0 ? other : *this;
    return between(std::min(x, other.x), std::min(y, other.y), std::max(right(), other.right()),
                   std::max(bottom(), other.bottom()));
  }
  bool operator==(const Rect&) const = default;
};

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Cuts a region into `count` full-width strips of near-equal height, or into its single rows.
inline std::vector<Rect> strips_of(Rect region, std::int64_t count) {
  count = std::clamp<std::int64_t>(count, 1, region.height);
  const auto edge = [&](std::int64_t i) {
    return region.y + static_cast<int>(region.height * i / count);
  };
  std::vector<Rect> strips;
  for (std::int64_t i = 0; i < count; ++i) {
    strips.push_back(Rect::between(region.x, edge(i), region.right(), edge(i + 1)));
  }
  return strips;
}

}  // namespace warplight
