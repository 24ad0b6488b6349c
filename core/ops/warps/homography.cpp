#include "core/ops/warps/homography.h"

#include <complex>

#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

using Point = std::complex<double>;

Point corner(const Grid& corners, int index) {
  return {corners.at(0, index % 4), corners.at(1, index % 4)};
}

double cross(Point a, Point b) { return a.real() * b.imag() - a.imag() * b.real(); }

}  // namespace

Matrix3 matrix_of(const Grid& grid) {
  Matrix3 matrix;
  for (int i = 0; i < std::ssize(grid.cells); ++i) matrix.rows.at(i / 3).at(i % 3) = grid.cells[i];
  return matrix;
}

Matrix3 checked_inverse(const Matrix3& matrix, std::string_view parameter) {
  // Rounding leaves a trace of the determinant's six terms where they should cancel.
  constexpr double trace = 1e-12;
  constexpr double smallest = 1e-200;
  double determinant = 0;
  double terms = 0;
  for (int first = 0; first < 3; ++first) {
    for (const int step : {1, 2}) {
      const double term = matrix.rows[0].at(first) * matrix.rows[1].at((first + step) % 3) *
                          matrix.rows[2].at((first + 2 * step) % 3);
      determinant += step == 1 ? term : -term;
      terms += std::abs(term);
    }
  }
  if (std::abs(determinant) <= std::max(trace * terms, smallest)) {
    throw Error(concat(parameter,
                       " is singular: it flattens the image to a line or a point, so it has no "
                       "inverse; check its numbers"));
  }
  return matrix.inverse();
}

bool is_convex(const Grid& corners) {
  constexpr double least_turn = 1e-9;
  int turns = 0;
  for (int i = 0; i < 4; ++i) {
    const Point in = corner(corners, i + 1) - corner(corners, i);
    const Point out = corner(corners, i + 2) - corner(corners, i + 1);
    if (std::abs(cross(in, out)) <= least_turn * std::abs(in) * std::abs(out)) return false;
    turns += cross(in, out) > 0 ? 1 : -1;
  }
  return std::abs(turns) == 4;
}

std::array<double, 2> sides_of(const Grid& corners) {
  const auto side = [&](int i) { return std::abs(corner(corners, i + 1) - corner(corners, i)); };
  // Corners are the centres of pixels, so a side has one more pixel than its length.
  return {std::rint(std::max(side(0), side(2))) + 1, std::rint(std::max(side(1), side(3))) + 1};
}

Matrix3 to_corners(Size size, const Grid& corners) {
  if (!is_convex(corners)) {
    throw Error(
        "the corners cross, turn inwards or lie on one line, so their matrix is singular or folds "
        "the image; give top left, top right, bottom right and bottom left, in that order");
  }
  // From the unit square, after Heckbert's "Fundamentals of Texture Mapping and Image Warping".
  const Point origin = corner(corners, 0);
  const Point right = corner(corners, 1);
  const Point far = corner(corners, 2);
  const Point below = corner(corners, 3);
  const Point skew = origin - right + far - below;
  const double g = cross(skew, below - far) / cross(right - far, below - far);
  const double h = cross(right - far, skew) / cross(right - far, below - far);
  const double width = std::max(size.width - 1, 1);
  const double height = std::max(size.height - 1, 1);
  const Point across = (right - origin + g * right) / width;
  const Point down = (below - origin + h * below) / height;
  return {{{{across.real(), down.real(), origin.real()},
            {across.imag(), down.imag(), origin.imag()},
            {g / width, h / height, 1}}}};
}

}  // namespace warplight
