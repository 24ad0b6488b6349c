#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/image/image.h"
#include "core/image/matrix.h"
#include "engine/files/metadata/camera.h"

// Camera RAWs that tests make, and what LibRaw itself develops from them.
namespace warplight {

constexpr std::string_view x_trans = "GGRGGBGGBGGRBRGRBGGGBGGRGGRGGBRBGBRG";

/// A DNG of a camera whose colours are sRGB's, unless it has another matrix.
struct MadeRaw {
  /// Linear light at a place of the sensor, with 1 where green clips.
  using Scene = std::function<Pixel(int x, int y)>;

  /// Initials of a square, row by row. "rgb" has every colour at each place, and "gray" no filters.
  std::string pattern = "RGGB";
  std::vector<int> black = {512};  ///< One level, or a square of them.
  int white = 16383;
  /// The camera's values for gray light. With 0, the file has no white balance.
  Pixel neutral = {0.5F, 1, 0.625F};
  Matrix3 from_srgb = {};  ///< It keeps white.
  int orientation = 1;
  Rect crop = {};
  std::string preview = {};  ///< A JPEG.
  CameraSettings settings = {"Made", "Test", "", ""};
  bool is_dng = true;  ///< Otherwise it is a plain TIFF of the values, as makers' own formats are.

  /// As the sensor would record that scene.
  [[nodiscard]] Image values(Size size, const Scene& scene) const;
  [[nodiscard]] std::string file_of(const Image& values) const;
  [[nodiscard]] std::string file(Size size, const Scene& scene) const {
    return file_of(values(size, scene));
  }
};

inline MadeRaw::Scene flat(Pixel light) {
  return [=](int /*x*/, int /*y*/) { return light; };
}
/// A picture's light times a gain. It repeats past its edges.
MadeRaw::Scene light_of(const Image& picture, float gain = 1);

/// By its numbers for them.
enum class LibRawMethod { bilinear = 0, ahd = 3 };

/// 16-bit linear sRGB, as `dcraw_emu -4 -w` gives it. For X-Trans, `ahd` is Markesteijn's method.
Image developed_by_libraw(const std::string& path, LibRawMethod method = LibRawMethod::ahd);

Pixel mean_of(const Image& image);

}  // namespace warplight
