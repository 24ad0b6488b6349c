#include "core/image/colour_space.h"

namespace warplight {

TransferCurve TransferCurve::inverse() const {
  // A flat toe has no inverse, and ends at 0, so its slope is never used.
  return {.exponent = 1 / exponent,
          .in_gain = 1 / out_gain,
          .in_offset = -out_offset / out_gain,
          .toe_slope = toe_slope > 0 ? 1 / toe_slope : 0,
          .toe_end = toe_end * toe_slope,
          .out_gain = 1 / in_gain,
          .out_offset = -in_offset / in_gain};
}

Matrix3 Matrix3::diagonal(double red, double green, double blue) {
  return {{{{red, 0, 0}, {0, green, 0}, {0, 0, blue}}}};
}

Matrix3 Matrix3::operator*(const Matrix3& right) const {
  Matrix3 product = diagonal(0, 0, 0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      for (int k = 0; k < 3; ++k) product.rows[y][x] += rows[y][k] * right.rows[k][x];
    }
  }
  return product;
}

Matrix3 Matrix3::inverse() const {
  const auto cofactor = [this](int y, int x) {
    const auto at = [&](int down, int across) { return rows[(y + down) % 3][(x + across) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  double determinant = 0;
  for (int x = 0; x < 3; ++x) determinant += rows[0][x] * cofactor(0, x);
  Matrix3 result;
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) result.rows[y][x] = cofactor(x, y) / determinant;
  }
  return result;
}

const ColourSpace& ColourSpace::of(const ColourSpace* space) {
  static const ColourSpace srgb;
  return space != nullptr ? *space : srgb;
}

}  // namespace warplight
