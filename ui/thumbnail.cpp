#include "ui/thumbnail.h"

#include <QPainter>

#include "engine/editing/pyramid.h"
#include "engine/editing/scaling.h"
#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/raw/recognition.h"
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
  return developed(small, stop);
}

QImage thumbnail_of_file(const std::string& path, QSize size, const std::stop_token& stop) {
  constexpr std::int64_t most_pixels = 200'000'000;
  Chain saved;
  try {
    saved = load_chain(chain_beside(path));
  } catch (const Error&) {
    saved = {};  // It has no edits that can be read.
  }
  // A camera's own preview cannot be developed in another way.
  const bool needs_values = !saved.empty() && is_camera_raw(path);
  ImageReader reader(
      path, needs_values ? ImageReader::Reading::picture : ImageReader::Reading::for_thumbnail);
  if (reader.shape().size.area() > most_pixels) throw Error("it is too large to glance at");
  const Image image = reader.decode_into(Image(reader.shape()), stop);
  // It is larger than the thumbnail, so that a crop still fills that.
  const Image small = reduced_towards(image, 4 * size.width(), stop);
  if (saved.empty()) return thumbnail_of(developed(small, stop), size);
  const Size full = needs_values ? picture_shape(image).size : ImageReader(path).shape().size;
  return thumbnail_of(edited_copy(small, full, saved, stop), size);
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
