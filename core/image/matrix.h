#pragma once

#include <array>

namespace warplight {

/// Mixes red, green and blue, or moves the plane. A row gives one term of the result.
struct Matrix3 {
  static Matrix3 diagonal(double red, double green, double blue);

  [[nodiscard]] Matrix3 operator*(const Matrix3& right) const;
  [[nodiscard]] Matrix3 inverse() const;
  bool operator==(const Matrix3&) const = default;

  std::array<std::array<double, 3>, 3> rows = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

}  // namespace warplight
