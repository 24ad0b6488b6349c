#pragma once

#include <cmath>
#include <vector>

#include "core/chain/parameter.h"

// The monotone cubic of Fritsch and Butland (PCHIP), which never overshoots its points.
namespace warplight {

/// Each point's x, y and slope, with x and y multiplied by `scale`. The points' x must rise.
inline std::vector<float> curve_knots(const Grid& points, double scale) {
  const int last = points.rows() - 1;
  const auto width = [&](int i) { return points.at(0, i + 1) - points.at(0, i); };
  const auto chord = [&](int i) { return (points.at(1, i + 1) - points.at(1, i)) / width(i); };
  const auto slope = [&](int i) -> double {
    if (i == 0 || i == last) return chord(std::min(i, last - 1));
    if (chord(i - 1) * chord(i) <= 0) return 0;
    const double before = 2 * width(i) + width(i - 1);
    const double after = width(i) + 2 * width(i - 1);
    return (before + after) / (before / chord(i - 1) + after / chord(i));
  };
  std::vector<float> knots;
  for (int i = 0; i <= last; ++i) {
    for (const double number : {points.at(0, i) * scale, points.at(1, i) * scale, slope(i)}) {
      knots.push_back(static_cast<float>(number));
    }
  }
  return knots;
}

/// Flat before the first of the `count` knots and after the last. With a `MostKnots` that is known
/// to hold them all, it has no loop of varying length, and so can be vectorised.
template <int MostKnots = 0>
WL_HD float curve_at(const float* knots, int count, float x) {
  int first = 0;
  if constexpr (MostKnots == 0) {
    for (int i = 2; i < count && x >= knots[first + 3]; ++i) first += 3;
  } else {
    for (int i = 1; i < MostKnots - 1; ++i) {
      const int inner = 3 * std::min(i, count - 2);
      first = x >= knots[inner] ? inner : first;
    }
  }
  const auto knot = [&](int i) { return knots[first + i]; };
  const float width = knot(3) - knot(0);
  const float t = clamp_to((x - knot(0)) / width, 0, 1);
  const float rise = knot(4) - knot(1);
  const float bend = (1 - t) * (knot(2) * width - rise) - t * (knot(5) * width - rise);
  return fmaf(t, fmaf(1 - t, bend, rise), knot(1));
}

}  // namespace warplight
