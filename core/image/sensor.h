#pragma once

#include <array>
#include <cstdint>

#include "core/host_device.h"
#include "core/image/format.h"
#include "core/image/matrix.h"

namespace warplight {

/// The colour filter over each of a sensor's samples: 0 for red, 1 for green and 2 for blue.
class FilterPattern {
 public:
  /// X-Trans repeats after this many samples each way, and so does Bayer's pattern.
  static constexpr int side = 6;

  void set(int x, int y, int colour) {
    halves_.at(y / half) |= static_cast<std::uint64_t>(colour) << 2 * (y % half * side + x);
  }
  /// Within one `Period` of the pattern. A place may lie a little outside the image.
  template <int Period = side>
  [[nodiscard]] static WL_HD int phase(int place) {
    return static_cast<int>(static_cast<unsigned>(place + 64 * side) % Period);
  }
  template <int Period = side>
  [[nodiscard]] WL_HD int at(int x, int y) const {
    const int row = phase<Period>(y);
    const int cell = (row < half ? row : row - half) * side + phase<Period>(x);
    return static_cast<int>((row < half ? halves_[0] : halves_[1]) >> 2 * cell) & 3;
  }
  /// The colours' initials, row by row.
  [[nodiscard]] std::string text() const;

 private:
  static constexpr int half = side / 2;

  std::array<std::uint64_t, 2> halves_ = {};
};

/// A light's colour, as photographers state it.
struct Illuminant {
  double kelvin = 0;
  double tint = 0;  ///< 3000 times its distance from a black body's in CIE 1960 uv, towards green.
};

constexpr double least_kelvin = 1700;
constexpr double most_kelvin = 25000;
constexpr double most_tint = 150;

/// What a camera RAW says of its values.
struct Sensor {
  enum class Layout { bayer, x_trans, monochrome, rgb };
  /// On red, green and blue.
  using Gains = std::array<double, 3>;

  /// Those that make that light white. Green's is 1.
  [[nodiscard]] Gains gains_for(Illuminant light) const;
  [[nodiscard]] Illuminant illuminant_of(const Gains& gains) const;
  /// The picture that so many values make, in the format of its chain.
  [[nodiscard]] Shape picture(Size values) const;

  Layout layout = Layout::rgb;
  FilterPattern pattern = {};
  std::array<double, 3> black = {};
  double white = 65535;
  double clipping = 65535;  ///< From here on, a value says only that there was at least that much.
  Gains as_shot = {1, 1, 1};
  Gains daylight = {1, 1, 1};  ///< For sRGB's own white.
  Matrix3 to_srgb = {};        ///< From balanced values to linear light. White stays white.
  double brightness = 1;       ///< The gain that makes the picture as bright as the camera's own.
  double pixel_aspect = 1;     ///< A sample's width over its height.
  const ColourSpace* linear_srgb = nullptr;  ///< The space of the linear data.
};

}  // namespace warplight
