#pragma once

#include "core/image/image.h"
#include "core/jpeg/scan.h"

namespace warplight {

/// A JPEG file that has been read as far as the host need read it.
struct CodedImage {
  jpeg::Scan scan;
  Shape shape;          ///< Upright.
  int orientation = 1;  ///< As EXIF numbers it.
  std::shared_ptr<const Metadata> metadata;
};

/// Bytes in host memory, and their owner.
struct OwnedBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// Decodes and encodes in a backend's memory, so that only compressed bytes cross the bus. The
/// pixels and the bytes are exactly libjpeg-turbo's.
class JpegCodec {
 public:
  JpegCodec() = default;
  JpegCodec(const JpegCodec&) = delete;
  JpegCodec& operator=(const JpegCodec&) = delete;
  virtual ~JpegCodec() = default;

  /// The upright image, as passes read it. Nothing if the scan is damaged in any way, or cannot be
  /// read in parallel.
  virtual std::optional<OwnedRows> decode(const CodedImage& image) = 0;
  /// The scan, before stuffing, of a whole opaque image of any depth. The header's size is ignored,
  /// and its chroma is halved both ways or not at all.
  virtual OwnedBytes encode(const Rows& image, const jpeg::Header& header) = 0;
};

}  // namespace warplight
