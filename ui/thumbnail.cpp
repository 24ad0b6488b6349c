#include "ui/thumbnail.h"

#include <QPainter>

#include "engine/editing/pyramid.h"
#include "render/look.h"

namespace warplight {

QImage thumbnail_of(const Image& image, QSize size) {
  const QImage picture =
      to_raster(reduced_towards(image, 2 * size.width()), {display_table_of(image.shape().format)})
          .scaled(2 * size, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  QImage framed(2 * size, QImage::Format_ARGB32_Premultiplied);
  framed.fill(Qt::transparent);
  QPainter(&framed).drawImage(framed.rect().center() - picture.rect().center(), picture);
  return framed;
}

QPixmap blank_thumbnail(QSize size, const QString& sign) {
  QPixmap blank(2 * size);
  blank.setDevicePixelRatio(2);
  blank.fill(QColor(50, 50, 50));
  QPainter painter(&blank);
  painter.setPen(Qt::gray);
  painter.drawText(QRect({}, size), Qt::AlignCenter, sign);
  return blank;
}

}  // namespace warplight
