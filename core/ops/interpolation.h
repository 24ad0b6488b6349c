#pragma once

#include <array>
#include <cstdint>
#include <numbers>

#include "core/image/pixel.h"

namespace warplight {

/// In the order of the `filter` parameter's choices.
enum class ResizeFilter : std::uint8_t { nearest, linear, cubic, lanczos, area, automatic };

/// The source pixels along one axis that make an output pixel, and their weights.
struct Taps {
  static constexpr int most_weights = 8;

  [[nodiscard]] WL_HD float weight(int tap) const {
    if (count <= most_weights) return weights[tap];
    return tap == 0 ? weights[0] : tap == count - 1 ? weights[1] : inner;
  }

  int first;  ///< May lie outside the image.
  int count;
  /// Only an area has more taps than this. All but its first and last then weigh `inner`, and those
  /// two are the first two here.
  std::array<float, most_weights> weights;
  float inner;
};

/// The cubic that OpenCV uses, with a = −0.75, at a distance of 0 to 2.
WL_HD float cubic_weight(float distance) {
  constexpr float a = -0.75F;
  if (distance <= 1) return fmaf(fmaf(a + 2, distance, -(a + 3)) * distance, distance, 1);
  return fmaf(fmaf(fmaf(a, distance, -5 * a), distance, 8 * a), distance, -4 * a);
}

/// sin(πx)/(πx) for |x| ≤ 4. A polynomial, because the host's sine and the device's differ in their
/// last bits, and dividing by a sum of alpha near zero would magnify that.
WL_HD float sinc(float x) {
  const float turns = rintf(x);
  const float angle = (x - turns) * std::numbers::pi_v<float>;
  float series = 1;
  for (int n = 12; n > 0; n -= 2) {
    series = fmaf(-angle * angle * (1.F / static_cast<float>(n * (n + 1))), series, 1);
  }
  if (turns == 0) return series;
  return (static_cast<int>(turns) % 2 == 0 ? series : -series) * (x - turns) / x;
}

/// Linear, cubic or Lanczos taps about the position `whole + fraction`.
WL_HD Taps interpolation_taps(ResizeFilter filter, int whole, float fraction) {
  if (filter == ResizeFilter::linear) return {whole, 2, {1 - fraction, fraction}, 1};
  if (filter == ResizeFilter::cubic) {
    return {whole - 1,
            4,
            {cubic_weight(1 + fraction), cubic_weight(fraction), cubic_weight(1 - fraction),
             cubic_weight(2 - fraction)},
            1};
  }
  Taps taps{whole - 3, 8, {}, 1};
  float sum = 0;
  for (int i = 0; i < 8; ++i) {
    const float distance = fraction + static_cast<float>(3 - i);
    taps.weights[i] = sinc(distance) * sinc(distance / 4);
    sum += taps.weights[i];
  }
  for (float& weight : taps.weights) weight /= sum;
  return taps;
}

/// The weighted sum of row `y` under `taps`.
template <class Source>
WL_HD Pixel sum_across(const Source& source, const Taps& taps, int y, bool by_alpha) {
  Pixel sum;
  for (int i = 0; i < taps.count; ++i) {
    const Pixel pixel = source(taps.first + i, y);
    sum = add_weighted(sum, taps.weight(i), by_alpha ? premultiplied(pixel) : pixel);
  }
  return sum;
}

/// The weighted sum of `row(y)` under `taps`.
template <class Row>
WL_HD Pixel sum_down(const Taps& taps, Row row) {
  Pixel sum;
  for (int i = 0; i < taps.count; ++i) sum = add_weighted(sum, taps.weight(i), row(taps.first + i));
  return sum;
}

}  // namespace warplight
