#pragma once

#include <array>
#include <cmath>

#include "core/host_device.h"

// The orthonormal DCT-II of 8×8 samples and its inverse, by the even and odd halves of each line.
// White noise has the same deviation in every coefficient.
namespace warplight {

constexpr int block_side = 8;
using Block = std::array<float, block_side * block_side>;

namespace cosines {

/// cos(nπ/16)/2.
constexpr float c1 = 0.49039264F, c2 = 0.461939766F, c3 = 0.415734806F, c4 = 0.353553391F;
constexpr float c5 = 0.277785117F, c6 = 0.191341716F, c7 = 0.097545161F;

/// Between the odd coefficients and the differences of opposite samples. It is the same both ways.
WL_HD std::array<float, 4> odd_half(float a, float b, float c, float d) {
  return {fmaf(c1, a, fmaf(c3, b, fmaf(c5, c, c7 * d))),
          fmaf(c3, a, fmaf(-c7, b, fmaf(-c1, c, -c5 * d))),
          fmaf(c5, a, fmaf(-c1, b, fmaf(c7, c, c3 * d))),
          fmaf(c7, a, fmaf(-c5, b, fmaf(c3, c, -c1 * d)))};
}

template <int Step>
WL_HD void forward(float* v) {
  const auto sum = [&](int i) { return v[i * Step] + v[(7 - i) * Step]; };
  const auto difference = [&](int i) { return v[i * Step] - v[(7 - i) * Step]; };
  const std::array<float, 4> odd =
      odd_half(difference(0), difference(1), difference(2), difference(3));
  const float outer = sum(0) + sum(3);
  const float inner = sum(1) + sum(2);
  const float outer_slope = sum(0) - sum(3);
  const float inner_slope = sum(1) - sum(2);
  const std::array<float, 4> even = {c4 * (outer + inner), fmaf(c2, outer_slope, c6 * inner_slope),
                                     c4 * (outer - inner),
                                     fmaf(c6, outer_slope, -c2 * inner_slope)};
  WL_UNROLL
  for (int i = 0; i < 4; ++i) {
    v[2 * i * Step] = even[i];
    v[(2 * i + 1) * Step] = odd[i];
  }
}

template <int Step>
WL_HD void inverse(float* v) {
  const auto at = [&](int i) { return v[i * Step]; };
  const std::array<float, 4> odd = odd_half(at(1), at(3), at(5), at(7));
  const float outer = c4 * (at(0) + at(4));
  const float inner = c4 * (at(0) - at(4));
  const float outer_slope = fmaf(c2, at(2), c6 * at(6));
  const float inner_slope = fmaf(c6, at(2), -c2 * at(6));
  const std::array<float, 4> even = {outer + outer_slope, inner + inner_slope, inner - inner_slope,
                                     outer - outer_slope};
  WL_UNROLL
  for (int i = 0; i < 4; ++i) {
    v[i * Step] = even[i] + odd[i];
    v[(7 - i) * Step] = even[i] - odd[i];
  }
}

}  // namespace cosines

WL_HD void to_cosines(Block& block) {
  WL_UNROLL
  for (int x = 0; x < block_side; ++x) cosines::forward<block_side>(&block[x]);
  WL_UNROLL
  for (int y = 0; y < block_side; ++y) cosines::forward<1>(&block[y * block_side]);
}

WL_HD void from_cosines(Block& block) {
  WL_UNROLL
  for (int y = 0; y < block_side; ++y) cosines::inverse<1>(&block[y * block_side]);
  WL_UNROLL
  for (int x = 0; x < block_side; ++x) cosines::inverse<block_side>(&block[x]);
}

}  // namespace warplight
