#include "engine/display_table.h"

#include <array>

#include "engine/vips.h"

namespace warplight {
namespace {

using vips::VImage;

constexpr int side = DisplayTable::side;
constexpr Shape table_shape{{side * side, side}, {Depth::u16, true, false}};

Image identity_table() {
  Image table(table_shape);
  const auto value = [](int point) { return 65535.F * static_cast<float>(point) / (side - 1); };
  for_each_pixel(table_shape.bounds(), [&](int x, int y) {
    store_pixel(table.rows(), x, y, {value(x % side), value(x / side), value(y)});
  });
  return table;
}

VImage over(const Image& table) {
  return VImage::new_from_memory(table.rows().data, table.rows().bytes(), side * side, side, 3,
                                 VIPS_FORMAT_USHORT);
}

VImage on_screen(const VImage& samples, const std::string& profile) {
  const VImage image = samples.copy(
      VImage::option()->set("interpretation", samples.bands() == 1 ? VIPS_INTERPRETATION_GREY16
                                                                   : VIPS_INTERPRETATION_RGB16));
  vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
  return image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", 16));
}

}  // namespace

Pixel DisplayTable::shown(Pixel colour) const {
  if (points.empty()) return colour;
  const Pixel place = colour.map([](float value) { return clamp_to(value, 0, 1) * (side - 1); });
  const Pixel low = place.map([](float value) { return std::min(std::floor(value), side - 2.F); });
  Pixel sum;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int, 3> point{};
    float weight = 1 / 65535.F;
    for (int axis = 0; axis < 3; ++axis) {
      const int far = corner >> axis & 1;
      const float share = place.channel(axis) - low.channel(axis);
      point[axis] = static_cast<int>(low.channel(axis)) + far;
      weight *= far == 1 ? share : 1 - share;
    }
    sum = add_weighted(
        sum, weight,
        load_samples(points.rows().at<const std::uint16_t>(point[0] + side * point[1], point[2]),
                     3));
  }
  return {sum.r, sum.g, sum.b, colour.a};
}

DisplayTable display_table_of(const Image& image) try {
  if (!image.metadata || !image.metadata->blobs.contains(VIPS_META_ICC_NAME)) return {};
  const std::string& profile = image.metadata->blobs.at(VIPS_META_ICC_NAME);
  start_vips();
  const Image identity = identity_table();
  const VImage stored = over(identity);
  // A gray profile is a curve, which holds for each colour once a step has added colour.
  const auto curved = [&](int band) { return on_screen(stored[band], profile)[0]; };
  const Image points(table_shape);
  (image.shape().format.colour ? on_screen(stored, profile)
                               : VImage::bandjoin({curved(0), curved(1), curved(2)}))
      .write(over(points));
  constexpr double two_levels = 2 * 257;
  if ((over(points) - stored).abs().max() < two_levels) return {{}, "ICC profile: as sRGB"};
  return {points, "ICC profile: applied on screen"};
} catch (const vips::VError&) {
  return {{}, "ICC profile: not applied, because " + vips_cause()};
}

}  // namespace warplight
