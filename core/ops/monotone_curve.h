#pragma once

#include <cmath>
#include <vector>

#include "core/chain/parameter.h"

// The monotone cubic of Fritsch and Butland (PCHIP), which never overshoots its points.
namespace warplight {

/// The numbers of each piece between two points: its start, 1 over its width, its first value, its
/// rise, and two for its bend. The rest is padding, so that a GPU loads them as vectors.
constexpr int piece_floats = 8;

/// The pieces, with x and y multiplied by `scale`. The points' x must rise.
inline std::vector<float> curve_pieces(const Grid& points, double scale) {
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
  std::vector<float> pieces;
  for (int i = 0; i < last; ++i) {
    const auto at = [&](int column, int point) {
      return static_cast<float>(points.at(column, point) * scale);
    };
    const auto bend = [&](int point) {
      return static_cast<float>((slope(point) - chord(i)) * width(i) * scale);
    };
    // Rounded up, so that the piece's end reaches its last value.
    const float per_width = std::nextafter(1 / (at(0, i + 1) - at(0, i)), INFINITY);
    pieces.insert(pieces.end(), {at(0, i), per_width, at(1, i), at(1, i + 1) - at(1, i), bend(i),
                                 -bend(i) - bend(i + 1), 0, 0});
  }
  return pieces;
}

/// Flat before the first of the `count` points and after the last. With a `MostPoints` that is
/// known to hold them all, it has no loop of varying length, and so can be vectorised.
template <int MostPoints = 0>
WL_HD float curve_at(const float* pieces, int count, float x) {
  int first = 0;
  if constexpr (MostPoints == 0) {
    for (int i = 2; i < count && x >= pieces[first + piece_floats]; ++i) first += piece_floats;
  } else {
    for (int i = 1; i < MostPoints - 1; ++i) {
      const int inner = piece_floats * std::min(i, count - 2);
      first = x >= pieces[inner] ? inner : first;
    }
  }
#ifdef __CUDA_ARCH__
  const float4 head = *reinterpret_cast<const float4*>(pieces + first);
  const float2 tail = *reinterpret_cast<const float2*>(pieces + first + 4);
  const std::array piece = {head.x, head.y, head.z, head.w, tail.x, tail.y};
#else
  const auto number = [&](int i) { return pieces[first + i]; };
  const std::array piece = {number(0), number(1), number(2), number(3), number(4), number(5)};
#endif
  const auto& [start, per_width, value, rise, bend, bend_slope] = piece;
  const float t = clamp_to((x - start) * per_width, 0, 1);
  return fmaf(t, fmaf(1 - t, fmaf(t, bend_slope, bend), rise), value);
}

}  // namespace warplight
