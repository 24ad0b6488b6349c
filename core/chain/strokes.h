#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplight {

/// A place in a picture, as shares of its width and height.
struct Spot {
  double x = 0;
  double y = 0;

  bool operator==(const Spot&) const = default;
};

/// One drag of a brush. What it leaves unset is the step's.
struct Stroke {
  std::vector<Spot> path;
  bool erases = false;
  std::optional<double> size = {};
  std::optional<double> softness = {};
  std::optional<double> opacity = {};
  /// From the stroke to where its pixels are taken from, as shares of the width and height.
  std::optional<double> dx = {};
  std::optional<double> dy = {};

  bool operator==(const Stroke&) const = default;
};

using Strokes = std::vector<Stroke>;

/// Semicolons or line ends part the strokes. Each is its points as X,Y, and any of `erase`,
/// `size=`, `softness=`, `opacity=`, `dx=` and `dy=`.
Strokes parse_strokes(std::string_view text);
std::string strokes_text(const Strokes& strokes);

}  // namespace warplight
