#pragma once

#include <array>
#include <string>

namespace warplight {

/// How a lens bends and darkens the picture, at one focal length and aperture. Each of its
/// polynomials starts with the constant term, and r is 1 at the corners of the sensor.
struct LensProfile {
  /// What belongs at r lies at r times this polynomial in r.
  std::array<double, 5> distortion = {1, 0, 0, 0, 0};
  /// Where green lies at r, red and blue lie at r times these polynomials in r.
  std::array<double, 3> red = {1, 0, 0};
  std::array<double, 3> blue = {1, 0, 0};
  /// The share of the light that reaches r, as a polynomial in r².
  std::array<double, 4> falloff = {1, 0, 0, 0};
  double aspect = 1.5;       ///< The sensor's longer side over its shorter.
  std::string name = {};     ///< The lens, as the database calls it.
  std::string problem = {};  ///< Why there is no profile, if there is none.
};

}  // namespace warplight
