#include "core/image/sensor.h"

#include <algorithm>
#include <cmath>
#include <complex>

namespace warplight {
namespace {

/// CIE 1960's u and v.
using Chromaticity = std::complex<double>;
using Triple = std::array<double, 3>;

constexpr double tint_per_distance = 3000;
constexpr Matrix3 xyz_to_srgb{{{{3.2404542, -1.5371385, -0.4985314},
                                {-0.9692660, 1.8760108, 0.0415560},
                                {0.0556434, -0.2040259, 1.0572252}}}};

/// Krystek's approximation, from Color Research and Application 10 (1985).
Chromaticity black_body(double kelvin) {
  const auto at = [=](double a, double b, double c) { return a + kelvin * (b + kelvin * c); };
  return {at(0.860117757, 1.54118254e-4, 1.28641212e-7) / at(1, 8.42420235e-4, 7.08145163e-7),
          at(0.317398726, 4.22806245e-5, 4.20481691e-8) / at(1, -2.89741816e-5, 1.61456053e-7)};
}

/// The unit step across the line of black bodies.
Chromaticity towards_green(double kelvin) {
  const Chromaticity warmer = black_body(kelvin - 1) - black_body(kelvin + 1);
  return warmer / std::abs(warmer) * Chromaticity(0, 1);
}

Triple times(const Matrix3& matrix, const Triple& vector) {
  Triple product{};
  std::ranges::transform(matrix.rows, product.begin(), [&](const Triple& row) {
    return row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2];
  });
  return product;
}

Matrix3 xyz_to_values(const Sensor& sensor) {
  const auto [red, green, blue] = sensor.daylight;
  return (sensor.to_srgb * Matrix3::diagonal(red, green, blue)).inverse() * xyz_to_srgb;
}

}  // namespace

std::string FilterPattern::text() const {
  std::string initials;
  for (int i = 0; i < side * side; ++i) initials += "RGB?"[at(i % side, i / side)];
  return initials;
}

Sensor::Gains Sensor::gains_for(Illuminant light) const {
  const Chromaticity colour =
      black_body(light.kelvin) + light.tint / tint_per_distance * towards_green(light.kelvin);
  const double u = colour.real();
  const double v = colour.imag();
  const Triple values = times(xyz_to_values(*this), {3 * u, 2 * v, 4 - u - 10 * v});
  // The warmest and greenest settings are colours that no light has.
  const double least = std::ranges::max(values) / 32;
  const auto value = [&](int channel) { return std::max(values.at(channel), least); };
  return {value(1) / value(0), 1, value(1) / value(2)};
}

Illuminant Sensor::illuminant_of(const Gains& gains) const {
  const auto [x, y, z] =
      times(xyz_to_values(*this).inverse(), {1 / gains[0], 1 / gains[1], 1 / gains[2]});
  const Chromaticity colour = Chromaticity(4 * x, 6 * y) / (x + 15 * y + 3 * z);
  // Its real part lies towards green, and its imaginary part towards blue.
  const auto away_from = [&](double kelvin) {
    return (colour - black_body(kelvin)) / towards_green(kelvin);
  };
  double low = least_kelvin;
  double high = most_kelvin;
  while (high - low > 0.01) {
    const double middle = (low + high) / 2;
    (away_from(middle).imag() > 0 ? low : high) = middle;
  }
  return {low, tint_per_distance * away_from(low).real()};
}

Shape Sensor::picture(Size values) const {
  const auto stretched = [](int side, double by) {
    return static_cast<int>(std::lround(side * std::max(by, 1.)));
  };
  return {{stretched(values.width, pixel_aspect), stretched(values.height, 1 / pixel_aspect)},
          {Depth::u16, layout != Layout::monochrome}};
}

}  // namespace warplight
