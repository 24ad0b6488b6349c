#include "engine/raw/binning.h"

#include "core/image/sensor.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

/// The first value and the count of them that one pixel takes along an axis.
std::pair<int, int> block_of(int index, int pixels, int values, int least) {
  constexpr int most = 12;
  const int count = std::min(std::clamp((values + pixels / 2) / pixels, least, most), values);
  const double first = (index + 0.5) * values / pixels - count / 2.;
  return {std::clamp(static_cast<int>(std::lround(first)), 0, values - count), count};
}

Pixel mean_of(const Rows& values, Rect block, const Sensor& sensor) {
  std::array<float, 3> sums{};
  std::array<float, 3> counts{};
  const bool has_filters = values.channels == 1 && sensor.layout != Sensor::Layout::monochrome;
  for_each_pixel(block, [&](int x, int y) {
    for (int channel = 0; channel < values.channels; ++channel) {
      const int colour = has_filters ? sensor.pattern.at(x, y) : channel;
      sums[colour] += static_cast<float>(values.at<const std::uint16_t>(x, y)[channel]);
      ++counts[colour];
    }
  });
  const auto mean = [&](int colour) { return sums.at(colour) / std::max(counts.at(colour), 1.F); };
  return {mean(0), mean(1), mean(2)};
}

}  // namespace

Image binned(const Image& raw, Size size) {
  const Sensor& sensor = *raw.metadata->sensor;
  const Size values = raw.shape().size;
  const Format format = sensor.picture(values).format.referred_to(Referred::sensor);
  const int least = sensor.layout == Sensor::Layout::x_trans ? 3 : 2;
  Image small({size, format});
  for_each_band(strips_of(Rect::of(size), 32), {}, [&](std::size_t /*index*/, Rect band) {
    for_each_pixel(band, [&](int x, int y) {
      const auto [left, width] = block_of(x, size.width, values.width, least);
      const auto [top, height] = block_of(y, size.height, values.height, least);
      store_pixel(small.rows(), x, y, mean_of(raw.rows(), {left, top, width, height}, sensor));
    });
  });
  Sensor its_sensor = sensor;
  if (format.colour) its_sensor.layout = Sensor::Layout::rgb;
  its_sensor.pixel_aspect = 1;
  Metadata metadata = *raw.metadata;
  metadata.sensor = std::make_shared<const Sensor>(its_sensor);
  small.metadata = std::make_shared<const Metadata>(std::move(metadata));
  return small;
}

}  // namespace warplight
