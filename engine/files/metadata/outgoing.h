#pragma once

#include "core/image/image.h"
#include "engine/files/metadata/exif.h"

namespace warplight {

/// The metadata that a new file may hold.
struct OutgoingMetadata {
  Exif exif;
  std::string xmp;
  std::string iptc;
  double x_pixels_per_mm = 0;
  double y_pixels_per_mm = 0;
  bool was_private = false;  ///< A location or a serial number was left out.
  bool lost_xmp = false;     ///< It was no XML, so nothing could tell what it holds.
};

/// What of a source's metadata is still true of a result of that shape, and is safe to pass on.
OutgoingMetadata outgoing_metadata(const Metadata& source, const Shape& result, bool keep_private);

}  // namespace warplight
