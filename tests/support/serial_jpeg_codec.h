#pragma once

#include "core/jpeg/codec.h"

namespace warplight {

/// Does the work of the GPU codec's threads one after another, on packed host rows.
class SerialJpegCodec final : public JpegCodec {
 public:
  std::optional<OwnedRows> decode(const CodedImage& image) override;
  OwnedBytes encode(const Rows& image, const jpeg::Header& header) override;
};

}  // namespace warplight
