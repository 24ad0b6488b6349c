#pragma once

#include <numeric>
#include <vector>

#include "core/ops/local_mean.h"

namespace warplight {

/// A separable weighted mean: down the columns, then along the rows, in float and in tap order.
struct Smoothing {
  /// A Gaussian of an odd number of taps. A sigma of 0 is OpenCV's for that count.
  struct Bell {
    static Bell of_sigma(double sigma) {
      return {static_cast<int>(std::rint(6 * sigma + 1)) | 1, sigma};
    }

    /// They add up to 1. OpenCV has tables for a count alone up to 9, and a formula beyond.
    [[nodiscard]] std::vector<float> taps() const {
      const std::array<std::vector<double>, 5> tables = {{{1},
                                                          {1, 2, 1},
                                                          {1, 4, 6, 4, 1},
                                                          {2, 7, 14, 18, 14, 7, 2},
                                                          {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
      constexpr double narrowest = 1e-3;
      const double spread =
          sigma > 0 ? std::max(sigma, narrowest) : 0.3 * ((count - 1) * 0.5 - 1) + 0.8;
      std::vector<double> weights;
      for (int offset = -count / 2; offset <= count / 2; ++offset)
        weights.push_back(std::exp(-offset * offset / (2 * spread * spread)));
      if (sigma == 0 && count / 2 < std::ssize(tables)) weights = tables.at(count / 2);
      const double sum = std::accumulate(weights.begin(), weights.end(), 0.);
      std::vector<float> shares(count);
      std::ranges::transform(weights, shares.begin(),
                             [&](double weight) { return static_cast<float>(weight / sum); });
      return shares;
    }
    [[nodiscard]] constexpr int radius() const { return count / 2; }
    bool operator==(const Bell&) const = default;

    int count;
    double sigma;
  };
  struct Axis : Bell {
    const float* weights;
  };

  /// OpenCV's fastest Gaussian rounds its 8-bit taps to 1/256. `cpu` uses it for up to this many,
  /// and float taps beyond, where the error would show.
  static constexpr int most_fixed_point_taps = 19;

  static void add(Bell across, Bell down, Border border, bool by_alpha, MeanUse use, auto& stages) {
    if (across.count == 1 && down.count == 1) return;
    std::vector<float> taps = across.taps();
    std::ranges::copy(down.taps(), std::back_inserter(taps));
    const Constants both = constants_of(std::move(taps));
    stages.add(
        Smoothing{
            {across, both->data()}, {down, both->data() + across.count}, border, by_alpha, use},
        Given{both});
  }

  /// Whether both axes have the same taps.
  [[nodiscard]] bool is_round() const { return Bell(across) == Bell(down); }
  [[nodiscard]] constexpr Size reach() const { return {across.radius(), down.radius()}; }
  [[nodiscard]] Rect needs(Rect region) const {
    return region.grown(across.radius(), down.radius());
  }
  [[nodiscard]] double cost() const { return 2. * (across.count + down.count); }

  [[nodiscard]] WL_HD Pixel finish(Pixel sum) const {
    return by_alpha ? unpremultiplied(sum) : sum;
  }

  void define(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    const Rect region = output.window;
    std::vector<Pixel> columns(region.width + across.count - 1);
    for (int y = region.y; y < region.bottom(); ++y) {
      std::ranges::fill(columns, Pixel{});
      for (int tap = 0; tap < down.count; ++tap) {
        for (int i = 0; i < std::ssize(columns); ++i) {
          const Pixel pixel = source(region.x - across.radius() + i, y - down.radius() + tap);
          columns[i] =
              add_weighted(columns[i], down.weights[tap], by_alpha ? premultiplied(pixel) : pixel);
        }
      }
      for (int i = 0; i < region.width; ++i) {
        Pixel sum;
        for (int tap = 0; tap < across.count; ++tap)
          sum = add_weighted(sum, across.weights[tap], columns[i + tap]);
        store_pixel(output, region.x + i, y, use(finish(sum), source(region.x + i, y)));
      }
    }
  }

  Axis across;
  Axis down;  ///< Its weights follow those across.
  Border border;
  bool by_alpha;
  MeanUse use = {};
};

}  // namespace warplight
