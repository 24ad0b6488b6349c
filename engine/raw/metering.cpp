#include "engine/raw/metering.h"

#include "core/ops/convert_colours.h"
#include "core/ops/raw/film_curve.h"
#include "engine/raw/binning.h"

namespace warplight {
namespace {

constexpr Size metered_size{72, 72};

/// The values of a part of the small copy, from 0 at black to 1 at white.
std::vector<Pixel> values_in(const Image& raw, Rect part) {
  const Sensor& sensor = *raw.metadata->sensor;
  const Image small = binned(raw, metered_size);
  std::vector<Pixel> values;
  for_each_pixel(part, [&](int x, int y) {
    const auto share = [&, pixel = load_pixel(small.rows(), x, y)](int colour) {
      const double black = sensor.black.at(colour);
      return static_cast<float>((pixel.channel(colour) - black) / (sensor.white - black));
    };
    values.push_back({share(0), share(1), share(2)});
  });
  return values;
}

}  // namespace

Sensor::Gains gray_world(const Image& raw) {
  constexpr float nearly_clipped = 0.97F;
  Pixel sum;
  for (const Pixel pixel : values_in(raw, Rect::of(metered_size))) {
    if (largest_colour(pixel) < nearly_clipped) sum = add_weighted(sum, 1, pixel);
  }
  if (least_colour(sum) <= 0) return raw.metadata->sensor->daylight;
  return {sum.g / sum.r, 1, sum.g / sum.b};
}

Rect metered_part(Size size) { return Rect::of(size).grown(-size.width / 8, -size.height / 8); }

double brightness_for(const Image& raw, double gray) {
  const Sensor& sensor = *raw.metadata->sensor;
  const auto [red, green, blue] = sensor.as_shot;
  const ChangePrimaries to_srgb(sensor.to_srgb * Matrix3::diagonal(red, green, blue));
  std::vector<float> luminances;
  for (const Pixel pixel : values_in(raw, metered_part(metered_size))) {
    const Pixel light = to_srgb(pixel, {});
    luminances.push_back(0.2126F * light.r + 0.7152F * light.g + 0.0722F * light.b);
  }
  const auto gray_at = [&, encoded = srgb_curve.inverse()](float stops) {
    double sum = 0;
    for (const float luminance : luminances)
      sum += clamp_to(FilmCurve{}(encoded(luminance * std::exp2(stops)), {}), 0, 1);
    return sum / static_cast<double>(luminances.size());
  };
  // Below this a blown highlight would turn gray, and above it the preview is of something else.
  float low = 0;
  float high = 4;
  while (high - low > 0.01F) {
    const float middle = (low + high) / 2;
    (gray_at(middle) < gray ? low : high) = middle;
  }
  return std::exp2(low);
}

}  // namespace warplight
