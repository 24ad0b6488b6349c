#include "engine/colour/conversion.h"

#include "core/image/colour_space.h"
#include "cpu/parallel.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"

namespace warplight {

Image converted(const Image& image, const ColourSpace* space, Depth depth,
                const std::stop_token& stop) {
  if (image.shape().format.space == space && image.shape().format.depth == depth) return image;
  Workspace workspace(make_backend(BackendKind::cpu), Workspace::Keep::nothing);
  workspace.set_source(image);
  return workspace.render_image(converted(plan_chain({}, image.shape()), space, depth), stop);
}

Image laid_on_white(const Image& image, const std::stop_token& stop) {
  const auto [size, format] = image.shape();
  const ColourSpace& space = ColourSpace::of(format.space);
  const Format opaque = Format{format.depth, format.colour}.in_space(
      space.table ? space.with_srgb_curve : format.space);
  Image result({size, opaque});
  result.metadata = image.metadata;
  constexpr std::int64_t pixels_at_once = 1 << 21;
  for (const Rect band : strips_of(Rect::of(size), divide_up(size.area(), pixels_at_once))) {
    const Image part({band.size(), format},
                     Buffer(image.owned().buffer, image.rows().at(0, band.y)));
    const Image floats = converted(part, nullptr, Depth::f32, stop);
    const Image mixed({band.size(), opaque.as_data().at_depth(Depth::f32)});
    for_each_band(
        strips_of(mixed.shape().bounds(), 32), stop, [&](std::size_t /*index*/, Rect strip) {
          for_each_pixel(strip, [&](int x, int y) {
            const Pixel pixel = load_pixel(floats.rows(), x, y);
            store_pixel(mixed.rows(), x, y,
                        pixel.map([&](float value) { return std::lerp(1.F, value, pixel.a); }));
          });
        });
    const Image done = converted(mixed, opaque.space, opaque.depth, stop);
    std::copy_n(done.rows().data, done.rows().bytes(), result.rows().at(0, band.y));
  }
  return result;
}

}  // namespace warplight
