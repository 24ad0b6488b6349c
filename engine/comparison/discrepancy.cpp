#include "engine/comparison/discrepancy.h"

#include <cmath>

#include "cpu/parallel.h"
#include "engine/comparison/levels.h"

namespace warplight {
namespace {

Rect united(Rect a, Rect b) {
  if (a.width == 0 || b.width == 0) return a.width == 0 ? b : a;
  return Rect::between(std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.right(), b.right()),
                       std::max(a.bottom(), b.bottom()));
}

std::size_t bin_of(double error) {
  if (error > Discrepancy::bin_top(Discrepancy::bins - 2)) return Discrepancy::bins - 1;
  int exponent = 0;
  const bool on_top = std::frexp(error / Discrepancy::bin_top(0), &exponent) == 0.5;
  return std::max(exponent - (on_top ? 1 : 0), 0);
}

void count_pixel(Discrepancy& difference, double error, const ErrorBound& bound, Rect place,
                 Size image) {
  ++difference.differing;
  ++difference.histogram.at(bin_of(error));
  // A 16-bit error is a quotient, whose rounding must not carry it past a bound that it equals.
  constexpr double slack = 1 + 1e-12;
  if (error > bound.levels * slack && !(bound.excuses && bound.excuses(place.x, place.y, error))) {
    ++difference.past_bound;
    const int depth =
        std::min({place.right(), place.bottom(), image.width - place.x, image.height - place.y});
    difference.depths = {std::min(difference.depths.first, depth),
                         std::max(difference.depths.second, depth)};
  }
  difference.non_finite += std::isinf(error) ? 1 : 0;
  difference.extent = united(difference.extent, place);
  if (error > difference.max_error) {
    difference.max_error = error;
    difference.at_max = 0;
    difference.worst = place;
  }
  difference.at_max += error == difference.max_error ? 1 : 0;
}

Discrepancy discrepancy_in(const Rows& a, const Rows& b, Rect band, const ErrorBound& bound) {
  const Format format = common_format(a.shape.format, b.shape.format);
  const double rounding = rounding_between(a.shape.format, b.shape.format);
  Discrepancy difference;
  difference.pixels = band.size().area();
  difference.samples = difference.pixels * real_channels(format);
  std::vector<double> first(band.width);
  std::vector<double> second(band.width);
  std::vector<double> errors;
  for (int y = band.y; y < band.bottom(); ++y) {
    if (same_bits(a, b, {band.x, y, band.width, 1})) continue;
    errors.assign(band.width, 0);
    for (int real = 0; real < real_channels(format); ++real) {
      const int channel = stored_channel(format, real);
      load_levels(a, band.x, y, channel, first);
      load_levels(b, band.x, y, channel, second);
      for (std::size_t i = 0; i < errors.size(); ++i) {
        const double error = error_between(first[i], second[i]);
        if (error <= rounding) continue;
        ++difference.by_channel.at(channel);
        errors[i] = std::max(errors[i], error);
        if (std::isinf(error)) continue;
        difference.error_sum += error;
        difference.squared_sum += error * error;
      }
    }
    for (int i = 0; i < band.width; ++i) {
      if (errors[i] == 0) continue;
      count_pixel(difference, errors[i], bound, {band.x + i, y, 1, 1}, b.shape.size);
    }
  }
  return difference;
}

}  // namespace

void Discrepancy::add(const Discrepancy& other) {
  pixels += other.pixels;
  samples += other.samples;
  differing += other.differing;
  past_bound += other.past_bound;
  non_finite += other.non_finite;
  if (other.max_error > max_error) {
    max_error = other.max_error;
    at_max = 0;
    worst = other.worst;
  }
  if (other.max_error == max_error) at_max += other.at_max;
  extent = united(extent, other.extent);
  depths = {std::min(depths.first, other.depths.first),
            std::max(depths.second, other.depths.second)};
  for (std::size_t i = 0; i < by_channel.size(); ++i) by_channel.at(i) += other.by_channel.at(i);
  for (std::size_t i = 0; i < bins; ++i) histogram.at(i) += other.histogram.at(i);
  error_sum += other.error_sum;
  squared_sum += other.squared_sum;
}

double Discrepancy::psnr_db() const {
  if (non_finite > 0) return -std::numeric_limits<double>::infinity();
  return 10 * std::log10(255. * 255 * static_cast<double>(samples) / squared_sum);
}

Discrepancy discrepancy_of(const Rows& a, const Rows& b, const ErrorBound& bound,
                           const std::stop_token& stop) {
  constexpr int rows_in_a_band = 32;
  const std::vector<Rect> bands = strips_of(b.window, divide_up(b.window.height, rows_in_a_band));
  std::vector<Discrepancy> parts(bands.size());
  for_each_band(bands, stop,
                [&](std::size_t i, Rect band) { parts[i] = discrepancy_in(a, b, band, bound); });
  Discrepancy all;
  for (const Discrepancy& part : parts) all.add(part);
  return all;
}

}  // namespace warplight
