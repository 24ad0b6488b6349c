#pragma once

#include "core/jpeg/frame.h"

// The 8×8 transform of Loeffler, Ligtenberg and Moschytz, in the fixed point of libjpeg's accurate
// integer method. Every rounding is where that has it, so the results are the same.
namespace warplight::jpeg {

/// A block's samples or coefficients, row by row.
using Square = std::array<int, block_samples>;

namespace cosines {

constexpr int fraction_bits = 13;
/// What the first of the two passes keeps below the point.
constexpr int guard_bits = 2;

consteval int fixed(double value) {
  return static_cast<int>(value * (1 << (fraction_bits + 1)) + 1) / 2;
}

WL_HD int rounded(int value, int bits) { return (value + (1 << (bits - 1))) >> bits; }

/// The even part's rotation. It is symmetric, and so serves both directions.
WL_HD std::array<int, 2> rotated(int a, int b) {
  const int shared = (a + b) * fixed(0.541196100);
  return {shared + a * fixed(0.765366865), shared - b * fixed(1.847759065)};
}

/// The odd part, which is symmetric too. It maps coefficients 1, 3, 5 and 7 to the differences of
/// samples 0 and 7, 1 and 6, 2 and 5, and 3 and 4.
WL_HD std::array<int, 4> odd_part(int a, int b, int c, int d) {
  const int shared = (a + b + c + d) * fixed(1.175875602);
  const int ad = (a + d) * -fixed(0.899976223);
  const int bc = (b + c) * -fixed(2.562915447);
  const int bd = shared - (b + d) * fixed(1.961570560);
  const int ac = shared - (a + c) * fixed(0.390180644);
  return {a * fixed(1.501321110) + ad + ac, b * fixed(3.072711026) + bc + bd,
          c * fixed(2.053119869) + bc + ac, d * fixed(0.298631336) + ad + bd};
}

template <int Stride, int Shift>
WL_HD void forward(Square& square, int first) {
  const auto at = [&](int i) -> int& { return square[first + i * Stride]; };
  const std::array<int, 4> sum = {at(0) + at(7), at(1) + at(6), at(2) + at(5), at(3) + at(4)};
  const std::array<int, 4> odd =
      odd_part(at(0) - at(7), at(1) - at(6), at(2) - at(5), at(3) - at(4));
  const std::array<int, 2> turned = rotated(sum[0] - sum[3], sum[1] - sum[2]);
  const std::array<int, 4> even = {(sum[0] + sum[3] + sum[1] + sum[2]) * fixed(1), turned[0],
                                   (sum[0] + sum[3] - sum[1] - sum[2]) * fixed(1), turned[1]};
  WL_UNROLL
  for (int i = 0; i < 4; ++i) {
    at(2 * i) = rounded(even[i], Shift);
    at(2 * i + 1) = rounded(odd[i], Shift);
  }
}

template <int Stride, int Shift>
WL_HD void inverse(Square& square, int first) {
  const auto at = [&](int i) -> int& { return square[first + i * Stride]; };
  const std::array<int, 4> odd = odd_part(at(1), at(3), at(5), at(7));
  const std::array<int, 2> turned = rotated(at(2), at(6));
  const int sum = (at(0) + at(4)) * fixed(1);
  const int difference = (at(0) - at(4)) * fixed(1);
  const std::array<int, 4> even = {sum + turned[0], difference + turned[1], difference - turned[1],
                                   sum - turned[0]};
  WL_UNROLL
  for (int i = 0; i < 4; ++i) {
    at(i) = rounded(even[i] + odd[i], Shift);
    at(7 - i) = rounded(even[i] - odd[i], Shift);
  }
}

}  // namespace cosines

constexpr int mid_gray = 128;
/// The forward transform's coefficients are this much larger than the standard's.
constexpr int forward_gain = 8;
/// While the coefficients' squares add up to no more, neither the inverse nor libjpeg-turbo's
/// 16-bit form of it overflows. The samples of a real block give at most 1024².
constexpr float most_energy = 2000.F * 2000.F;

/// From samples that are centred on 0.
WL_HD void forward_transform(Square& square) {
  using namespace cosines;
  WL_UNROLL
  for (int y = 0; y < block_side; ++y)
    forward<1, fraction_bits - guard_bits>(square, y * block_side);
  WL_UNROLL
  for (int x = 0; x < block_side; ++x) forward<block_side, fraction_bits + guard_bits>(square, x);
}

WL_HD void inverse_transform(Square& square) {
  using namespace cosines;
  WL_UNROLL
  for (int x = 0; x < block_side; ++x) inverse<block_side, fraction_bits - guard_bits>(square, x);
  WL_UNROLL
  for (int y = 0; y < block_side; ++y)
    inverse<1, fraction_bits + guard_bits + 3>(square, y * block_side);
}

}  // namespace warplight::jpeg
