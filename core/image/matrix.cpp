#include "core/image/matrix.h"

namespace warplight {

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

}  // namespace warplight
