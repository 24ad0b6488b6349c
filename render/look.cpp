#include "render/look.h"

#include "core/image/tone_counts.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

/// In levels.
Pixel colour_of(Pixel samples, float full, const Look& look) {
  const auto opaque = [](Pixel colour) { return Pixel{colour.r, colour.g, colour.b, 255}; };
  if (look.heat) return opaque(look.heat->colour_of(samples));
  const ToneCounts::Slot clipping = ToneCounts::clipping_of(samples, full);
  if (look.marks && clipping != ToneCounts::slot_count && samples.a != 0) {
    return opaque(Look::mark_colours.at(clipping - ToneCounts::blown));
  }
  Pixel colour = samples.map([full](float sample) { return sample / full; });
  if (look.colours) colour = look.colours->shown(colour);
  return {255 * colour.r, 255 * colour.g, 255 * colour.b, 255 * (samples.a / full)};
}

}  // namespace

QImage to_raster(const Image& image, const Look& look) {
  const Size size = image.shape().size;
  QImage raster(size.width, size.height, QImage::Format_ARGB32);
  if (raster.isNull()) throw std::bad_alloc();
  auto* pixels = reinterpret_cast<QRgb*>(raster.bits());
  const float brightness = look.stale ? Look::stale_brightness : 1;
  const auto level = [](float value, float share) {
    return static_cast<int>(round_sample(clamp_to(value, 0, 255) * share, 255));
  };
  for_each_band(strips_of(Rect::of(size), 32), {}, [&](std::size_t /*index*/, Rect band) {
    for_each_pixel(band, [&](int x, int y) {
      const Pixel colour =
          colour_of(load_pixel(image.rows(), x, y), image.shape().format.full(), look);
      pixels[std::ptrdiff_t{y} * band.width + x] =
          qRgba(level(colour.r, brightness), level(colour.g, brightness),
                level(colour.b, brightness), level(colour.a, 1));
    });
  });
  return raster;
}

}  // namespace warplight
