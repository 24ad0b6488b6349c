#pragma once

#include <string>
#include <string_view>

namespace warplight {

/// How a photograph was taken. What its EXIF does not say is left out.
struct Shooting {
  std::string gear;      ///< The camera and the lens.
  std::string exposure;  ///< Such as "50 mm · f/1.8 · 1/250 s · ISO 200".
};

Shooting shooting_of(std::string_view exif);

}  // namespace warplight
