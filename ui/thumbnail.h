#pragma once

#include <QIcon>
#include <QPixmap>
#include <stop_token>

#include "core/chain/chain.h"
#include "core/image/image.h"

// Both are twice `size`, which keeps them sharp on a scaled display.
namespace warplight {

/// Fitted into that size, and through its ICC profile. Any thread may call it.
QImage thumbnail_of(const Image& image, QSize size);
QPixmap blank_thumbnail(QSize size, const QString& sign = {});

/// A chain's result on a reduced copy of an image of size `full`. It is the copy itself if the
/// chain does not fit that, as a second image may not.
Image edited_copy(const Image& small, Size full, const Chain& chain, const std::stop_token& stop);

/// A file with its saved edits, which run on a reduced copy. Any thread may call it.
QImage thumbnail_of_file(const std::string& path, QSize size, const std::stop_token& stop);

/// A selection shows as a frame round it, and does not tint it.
QIcon untinted(const QPixmap& picture);

}  // namespace warplight
