#pragma once

#include "engine/vips.h"

namespace warplight {

struct OpenedImage {
  vips::VImage image;            ///< Only its header has been read.
  std::string_view format;       ///< "JPEG", and the like.
  bool has_gray_planes = false;  ///< Its pixels must come from `read_gray_planes`.
};

/// Knows a file by its content, and gives it only to that format's loader. A JPEG is read at
/// 1/`jpeg_shrink` of its size.
OpenedImage open_image(const std::string& path, int jpeg_shrink = 1);

}  // namespace warplight
