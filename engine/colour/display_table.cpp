#include "engine/colour/display_table.h"

#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/image/colour_space.h"
#include "core/text.h"
#include "engine/colour/conversion.h"
#include "engine/colour/profiles.h"

namespace warplight {
namespace {

Image grid_of(const ColourSpace* space) {
  constexpr int side = DisplayTable::side;
  Image stored({{side * side, side}, Format{Depth::u16}.in_space(space)});
  const auto value = [](int point) { return 65535.F * static_cast<float>(point) / (side - 1); };
  for_each_pixel(stored.shape().bounds(), [&](int x, int y) {
    store_pixel(stored.rows(), x, y, {value(x % side), value(x / side), value(y)});
  });
  return stored;
}

DisplayTable table_for(const ColourSpace* space, const std::string& monitor) try {
  if (!monitor.empty()) {
    const Image points = grid_of(space);
    convert_for_monitor(
        {points.rows().at<std::uint16_t>(0, 0), Image::bytes_of(points.shape()) / 2}, space,
        monitor);
    return {points, "Shown through the monitor's colour profile"};
  }
  if (space == nullptr) return {};
  if (space->is_srgb()) return {{}, space->recoded ? "" : "Colour profile: as sRGB"};
  return {converted(grid_of(space), nullptr, Depth::u16), "Colour profile: applied on screen"};
} catch (const Error& error) {
  if (monitor.empty()) throw;
  return {table_for(space, {}).points,
          concat("The monitor's colour profile is not used: ", error.what())};
}

struct Tables {
  std::mutex mutex;
  std::string monitor;
  /// Each is kept only while a picture uses it, because it takes nearly a megabyte.
  std::map<const ColourSpace*, std::weak_ptr<const DisplayTable>> by_space;
};

Tables& tables() {
  static Tables all;
  return all;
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
  const std::scoped_lock lock(tables().mutex);
  std::weak_ptr<const DisplayTable>& kept = tables().by_space[format.space];
  std::shared_ptr<const DisplayTable> table = kept.lock();
  if (!table)
    kept = table = std::make_shared<const DisplayTable>(table_for(format.space, tables().monitor));
  return table;
}

bool use_monitor_profile(const std::string& icc) {
  const std::scoped_lock lock(tables().mutex);
  if (std::exchange(tables().monitor, icc) == icc) return false;
  tables().by_space.clear();
  return true;
}

}  // namespace warplight
