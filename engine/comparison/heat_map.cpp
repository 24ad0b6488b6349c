#include "engine/comparison/heat_map.h"

#include "cpu/parallel.h"
#include "engine/comparison/levels.h"

namespace warplight {
namespace {

constexpr Format error_format{Depth::f32, true, true};
constexpr Format map_format{Depth::u8, true, false};
constexpr int rows_in_a_band = 16;

std::vector<Rect> bands_of(Rect region) {
  return strips_of(region, divide_up(region.height, rows_in_a_band));
}

float larger(float a, float b) { return std::abs(b) > std::abs(a) ? b : a; }

Image no_errors(Size size, int halvings) {
  Image errors({{divide_up(size.width, 1 << halvings), divide_up(size.height, 1 << halvings)},
                error_format});
  std::fill_n(errors.rows().data, errors.rows().bytes(), std::byte{});
  return errors;
}

void paint(const Rows& errors, const HeatScale& scale, const Rows& map, Rect band, int top) {
  for_each_pixel(band, [&](int x, int y) {
    store_pixel(map, x, y, scale.colour_of(load_samples(errors.at<const float>(x, y - top), 4)));
  });
}

}  // namespace

Image signed_errors(const Rows& a, const Rows& b, Rect region, int halvings,
                    const std::stop_token& stop) {
  Image errors = no_errors(region.size(), halvings);
  const double rounding = rounding_between(a.shape.format, b.shape.format);
  for_each_band(bands_of(errors.shape().bounds()), stop, [&](std::size_t /*index*/, Rect band) {
    std::vector<double> first(region.width);
    std::vector<double> second(region.width);
    for (int y = band.y << halvings; y < std::min(band.bottom() << halvings, region.height); ++y) {
      if (same_bits(a, b, {region.x, region.y + y, region.width, 1})) continue;
      auto* row = errors.rows().at<float>(0, y >> halvings);
      for (int channel = 0; channel < 4; ++channel) {
        load_levels(a, region.x, region.y + y, channel, first);
        load_levels(b, region.x, region.y + y, channel, second);
        for (std::size_t i = 0; i < first.size(); ++i) {
          const double error = error_between(first[i], second[i]);
          if (error <= rounding) continue;
          float& kept = row[4 * (i >> halvings) + channel];
          kept = larger(kept, static_cast<float>(std::isinf(error) ? error : first[i] - second[i]));
        }
      }
    }
  });
  return errors;
}

Image halved_errors(const Image& errors) {
  Image half = no_errors(errors.shape().size, 1);
  for_each_pixel(errors.shape().bounds(), [&](int x, int y) {
    const std::span<const float, 4> from(errors.rows().at<const float>(x, y), 4);
    auto* to = half.rows().at<float>(x / 2, y / 2);
    std::transform(from.begin(), from.end(), to, to, larger);
  });
  return half;
}

HeatScale HeatScale::fitted_to(const Discrepancy& difference) {
  HeatScale scale;
  for (std::size_t bin = 0; bin + 1 < Discrepancy::bins; ++bin) {
    if (difference.histogram.at(bin) > 0) {
      scale.gain = static_cast<float>(256 / Discrepancy::bin_top(bin));
    }
  }
  if (difference.histogram.back() > difference.non_finite) scale.gain = 1;
  return scale;
}

Pixel HeatScale::colour_of(Pixel errors) const {
  const float error = channel >= 0 ? errors.channel(channel)
                                   : larger(larger(errors.r, errors.g), larger(errors.b, errors.a));
  if (error == 0) return {};
  if (std::isinf(error)) return not_finite;
  const Ramp& ramp = ramp_for(error);
  const float place = std::min(std::abs(error) / top(), 1.F) * (stops - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), stops - 2);
  return ramp.at(stop).map(ramp.at(stop + 1), [&](float low, float high) {
    return std::lerp(low, high, place - static_cast<float>(stop));
  });
}

Image heat_map(const Image& errors, const HeatScale& scale) {
  Image map({errors.shape().size, map_format});
  for_each_band(bands_of(map.shape().bounds()), {}, [&](std::size_t /*index*/, Rect band) {
    paint(errors.rows(), scale, map.rows(), band, 0);
  });
  return map;
}

Image heat_map(const Rows& a, const Rows& b, const HeatScale& scale) {
  Image map({b.shape.size, map_format});
  for_each_band(bands_of(b.window), {}, [&](std::size_t /*index*/, Rect band) {
    paint(signed_errors(a, b, band).rows(), scale, map.rows(), band, band.y);
  });
  return map;
}

}  // namespace warplight
