#pragma once

#include <stop_token>

#include "engine/comparison/discrepancy.h"

namespace warplight {

/// For each channel of a region, the first's samples less the second's, in levels, as float RGBA.
/// Gray stands for each colour. An error that is not finite is +∞. With `halvings`, a pixel stands
/// for a block of the region and holds its error of largest magnitude, so that none is lost.
Image signed_errors(const Rows& a, const Rows& b, Rect region, int halvings = 0,
                    const std::stop_token& stop = {});
/// Halves such an image in the same way.
Image halved_errors(const Image& errors);

/// How errors become colours. No error is black, and the least that there is stands clear of it.
struct HeatScale {
  static constexpr std::size_t stops = 5;
  using Ramp = std::array<Pixel, stops>;

  /// Each rises in lightness, and the signed two are told apart without red and green.
  static constexpr Ramp magnitude = {
      {{110, 50, 200}, {185, 55, 150}, {240, 100, 70}, {252, 180, 40}, {252, 255, 170}}};
  static constexpr Ramp above = {
      {{170, 80, 0}, {215, 115, 0}, {245, 155, 30}, {255, 195, 90}, {255, 232, 170}}};
  static constexpr Ramp below = {
      {{20, 85, 190}, {35, 125, 225}, {70, 165, 245}, {125, 200, 255}, {185, 230, 255}}};
  static constexpr Pixel not_finite = {0, 255, 90};

  float gain = 1;  ///< An error of 256 ÷ gain levels has the ramp's last colour.
  bool is_signed = false;
  int channel = -1;  ///< Red to alpha, or -1 for the worst of them.

  /// With the gain, a power of two, that suits the largest finite error.
  static HeatScale fitted_to(const Discrepancy& difference);
  [[nodiscard]] float top() const { return 256 / gain; }
  [[nodiscard]] const Ramp& ramp_for(float error) const {
    return !is_signed ? magnitude : error > 0 ? above : below;
  }
  /// picture.frag does the same, and the canvas's tests hold both to one answer.
  [[nodiscard]] Pixel colour_of(Pixel errors) const;
  bool operator==(const HeatScale&) const = default;
};

/// Of an image of signed errors, as 8-bit RGB.
Image heat_map(const Image& errors, const HeatScale& scale);
/// Of two whole images.
Image heat_map(const Rows& a, const Rows& b, const HeatScale& scale);

}  // namespace warplight
