#pragma once

#include <functional>

#include "engine/vips.h"

namespace warplight {

struct OpenedImage {
  vips::VImage image;       ///< Only its header has been read.
  std::string_view format;  ///< "JPEG", and the like.
  /// Where libvips would misread the pixels without a word, this reads them instead.
  std::function<vips::VImage()> own_pixels = {};
};

struct JpegReading {
  int shrink = 1;
  bool tolerant = false;  ///< Of what libjpeg only warns about.
};

/// Knows a file by its content, and gives it only to that format's loader.
OpenedImage open_image(const std::string& path, JpegReading jpeg = {});

}  // namespace warplight
