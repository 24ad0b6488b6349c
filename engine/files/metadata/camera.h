#pragma once

#include <string>
#include <string_view>

#include "engine/files/metadata/exif.h"

namespace warplight {

/// How a photograph was taken. What is not known is empty, or 0.
struct CameraSettings {
  static CameraSettings of(const Exif& exif);

  /// Adds the fields that it lacks.
  void fill(Exif& exif) const;
  /// The maker and the model.
  [[nodiscard]] std::string camera() const;

  std::string make;
  std::string model;
  std::string lens;
  std::string taken;  ///< Such as "2020:01:02 03:04:05".
  double focal_length = 0;
  double f_number = 0;
  double seconds = 0;
  double iso = 0;
};

/// The same in words.
struct Shooting {
  std::string gear;      ///< The camera and the lens.
  std::string exposure;  ///< Such as "50 mm · f/1.8 · 1/250 s · ISO 200".
};

Shooting shooting_of(std::string_view exif);

}  // namespace warplight
