#pragma once

#include <vector>

#include "core/ops/local_mean.h"

namespace warplight {

/// A separable weighted mean: down the columns, then along the rows, in float and in tap order.
struct Smoothing {
  /// Normalised Gaussian taps, `count` of them.
  static std::vector<float> gaussian(double sigma, int count) {
    std::vector<double> bell;
    double sum = 0;
    for (int offset = -count / 2; offset <= count / 2; ++offset) {
      sum += bell.emplace_back(std::exp(-offset * offset / (2 * sigma * sigma)));
    }
    std::vector<float> taps;
    taps.reserve(bell.size());
    for (const double weight : bell) taps.push_back(static_cast<float>(weight / sum));
    return taps;
  }
  /// OpenCV's fastest Gaussian rounds its 8-bit taps to 1/256. `cpu` uses it for up to this many,
  /// and float taps beyond, where the error would show.
  static constexpr int most_fixed_point_taps = 19;

  static int taps_for(double sigma) { return static_cast<int>(std::rint(6 * sigma + 1)) | 1; }

  [[nodiscard]] constexpr int radius() const { return count / 2; }
  [[nodiscard]] Rect needs(Rect region) const { return region.grown(radius(), radius()); }
  [[nodiscard]] double cost() const { return 4. * count; }

  [[nodiscard]] WL_HD Pixel finish(Pixel sum) const {
    return by_alpha ? unpremultiplied(sum) : sum;
  }

  void define(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    const Rect region = output.window;
    std::vector<Pixel> columns(region.width + count - 1);
    for (int y = region.y; y < region.bottom(); ++y) {
      std::ranges::fill(columns, Pixel{});
      for (int tap = 0; tap < count; ++tap) {
        for (int i = 0; i < std::ssize(columns); ++i) {
          const Pixel pixel = source(region.x - radius() + i, y - radius() + tap);
          columns[i] = add_weighted(columns[i], taps[tap], by_alpha ? premultiplied(pixel) : pixel);
        }
      }
      for (int i = 0; i < region.width; ++i) {
        Pixel sum;
        for (int tap = 0; tap < count; ++tap) sum = add_weighted(sum, taps[tap], columns[i + tap]);
        store_pixel(output, region.x + i, y, use(finish(sum), source(region.x + i, y)));
      }
    }
  }

  const float* taps;
  int count;
  double sigma;
  Border border;
  bool by_alpha;
  MeanUse use = {};
};

}  // namespace warplight
