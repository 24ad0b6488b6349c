#pragma once

#include <QPixmap>

#include "core/image/image.h"

// Both are twice `size`, which keeps them sharp on a scaled display.
namespace warplight {

/// Fitted into that size, and through its ICC profile. Any thread may call it.
QImage thumbnail_of(const Image& image, QSize size);
QPixmap blank_thumbnail(QSize size, const QString& sign = {});

}  // namespace warplight
