#pragma once

#include <QColorSpace>

#include "core/image.h"

namespace warplight {

/// With a profile that Qt writes, so that libvips does not only read its own.
inline std::shared_ptr<Metadata> with_profile(QColorSpace::NamedColorSpace space) {
  auto metadata = std::make_shared<Metadata>();
  metadata->blobs["icc-profile-data"] = QColorSpace(space).iccProfile().toStdString();
  return metadata;
}

}  // namespace warplight
