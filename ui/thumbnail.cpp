#include "ui/thumbnail.h"

#include <QPainter>

#include "engine/editing/editing.h"
#include "engine/editing/pyramid.h"
#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"
#include "engine/run/chain_runner.h"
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

Image edited_copy(const Image& small, Size full, const Chain& chain,
                  const std::stop_token& stop) try {
  const auto halvings =
      static_cast<int>(std::lround(std::log2(1. * full.width / small.shape().size.width)));
  return ChainRunner(BackendKind::cpu)
      .run(small, StepFiles().load(with_lengths_scaled(chain, std::ldexp(1, -halvings))), stop);
} catch (const Error&) {
  return small;
}

QImage thumbnail_of_file(const std::string& path, QSize size, const std::stop_token& stop) {
  constexpr std::int64_t most_pixels = 200'000'000;
  ImageReader reader(path, ImageReader::Reading::roughly);
  if (reader.shape().size.area() > most_pixels) throw Error("it is too large to glance at");
  // It is larger than the thumbnail, so that a crop still fills that.
  const Image small =
      reduced_towards(reader.decode_into(Image(reader.shape()), stop), 4 * size.width(), stop);
  try {
    const Chain saved = load_chain(chain_beside(path));
    return thumbnail_of(edited_copy(small, ImageReader(path).shape().size, saved, stop), size);
  } catch (const Error&) {
    // It has no edits that can be read.
    return thumbnail_of(small, size);
  }
}

QIcon untinted(const QPixmap& picture) {
  QIcon icon(picture);
  icon.addPixmap(picture, QIcon::Selected);
  return icon;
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
