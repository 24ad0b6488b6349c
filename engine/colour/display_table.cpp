#include "engine/colour/display_table.h"

#include <array>
#include <map>
#include <mutex>

#include "core/image/colour_space.h"
#include "engine/colour/conversion.h"

namespace warplight {
namespace {

DisplayTable table_for(const ColourSpace* space) {
  if (space == nullptr) return {};
  if (space->is_srgb()) return {{}, space->recoded ? "" : "Colour profile: as sRGB"};
  constexpr int side = DisplayTable::side;
  const Image stored({{side * side, side}, {Depth::u16, true, false, false, space}});
  const auto value = [](int point) { return 65535.F * static_cast<float>(point) / (side - 1); };
  for_each_pixel(stored.shape().bounds(), [&](int x, int y) {
    store_pixel(stored.rows(), x, y, {value(x % side), value(x / side), value(y)});
  });
  return {converted(stored, nullptr, Depth::u16), "Colour profile: applied on screen"};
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

std::shared_ptr<const DisplayTable> display_table_of(Format format) {
  // Each is kept only while a picture uses it, because it takes nearly a megabyte.
  static std::map<const ColourSpace*, std::weak_ptr<const DisplayTable>> tables;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const DisplayTable> table = tables[format.space].lock();
  if (!table)
    tables[format.space] = table = std::make_shared<const DisplayTable>(table_for(format.space));
  return table;
}

}  // namespace warplight
