#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <stop_token>

#include "core/image/image.h"

namespace warplight {

/// How two images of one size differ. Errors are in levels, and a pixel's is its worst channel's.
/// NaN equals only NaN, and lies infinitely far from any number.
struct Discrepancy {
  /// Bin i counts the pixels whose error is more than half of `bin_top(i)`, and at most that. The
  /// first takes all smaller errors too, and the last all larger.
  static constexpr std::size_t bins = 18;
  static constexpr double bin_top(std::size_t bin) { return static_cast<double>(1 << bin) / 256; }

  std::int64_t pixels = 0;
  std::int64_t samples = 0;
  std::int64_t differing = 0;   ///< Pixels.
  std::int64_t past_bound = 0;  ///< Pixels.
  std::int64_t non_finite = 0;  ///< Pixels whose error is infinite.
  double max_error = 0;
  std::int64_t at_max = 0;  ///< The pixels that have it.
  Rect worst;               ///< The first of those.
  Rect extent;              ///< Round all that differ.
  /// The least and the greatest distance from the edge of a pixel past the bound. 1 is on it.
  std::pair<int, int> depths = {std::numeric_limits<int>::max(), 0};
  std::array<std::int64_t, 4> by_channel = {};  ///< Differing pixels, in red or gray to alpha.
  std::array<std::int64_t, bins> histogram = {};
  /// Over the samples of the real channels, leaving out infinite errors.
  double error_sum = 0;
  double squared_sum = 0;

  /// Takes in the difference of a later part of the same images.
  void add(const Discrepancy& other);
  [[nodiscard]] double mean_error() const { return error_sum / static_cast<double>(samples); }
  [[nodiscard]] double share(std::int64_t count) const {
    return static_cast<double>(count) / static_cast<double>(pixels);
  }
  /// With a peak of 255 levels. It is +∞ if nothing differs, and −∞ if an error is infinite.
  [[nodiscard]] double psnr_db() const;
};

/// The error that a pixel may have, in levels.
struct ErrorBound {
  double levels = 0;
  /// Whether that pixel may have a larger error all the same. Many threads ask at once.
  std::function<bool(int x, int y, double error)> excuses = {};
};

/// Over the window of `b`, on all cores.
Discrepancy discrepancy_of(const Rows& a, const Rows& b, const ErrorBound& bound = {},
                           const std::stop_token& stop = {});

}  // namespace warplight
