#include "engine/comparison/similarity.h"

#include <numeric>

#include "cpu/parallel.h"
#include "cpu/vectorised.h"
#include "engine/comparison/levels.h"

namespace warplight {
namespace {

constexpr int window = 11;
constexpr double sigma = 1.5;
constexpr double c1 = 0.01 * 255 * 0.01 * 255;
constexpr double c2 = 0.03 * 255 * 0.03 * 255;

/// The windows of a tile this size keep their sums in a core's cache.
constexpr Size tile{256, 128};

using Weights = std::vector<double>;

Weights weights_for(int length) {
  Weights weights(std::min(length, window));
  const double middle = static_cast<double>(weights.size() - 1) / 2;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = std::exp(-std::pow((static_cast<double>(i) - middle) / sigma, 2) / 2);
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.);
  for (double& weight : weights) weight /= sum;
  return weights;
}

/// Along a row: a, b, a² + b² and ab, or their weighted sums.
using Moments = std::array<std::array<double, tile.width + window - 1>, 4>;

WL_VECTORISED void complete(Moments& row, int length) {
  auto& [a, b, squares, products] = row;
  for (int i = 0; i < length; ++i) {
    // What is not finite, but the same on both sides, must not spoil its neighbours.
    const bool both = !std::isfinite(a[i]) && error_between(a[i], b[i]) == 0;
    a[i] = both ? 0 : a[i];
    b[i] = both ? 0 : b[i];
    squares[i] = a[i] * a[i] + b[i] * b[i];
    products[i] = a[i] * b[i];
  }
}

WL_VECTORISED void add_scaled(Moments& sums, const Moments& terms, std::size_t offset,
                              double weight, int length) {
  for (std::size_t moment = 0; moment < sums.size(); ++moment) {
    for (int i = 0; i < length; ++i) sums[moment][i] += weight * terms[moment][offset + i];
  }
}

WL_VECTORISED double sum_of_indices(const Moments& means, int length) {
  const auto& [a, b, squares, products] = means;
  std::array<double, tile.width> indices{};
  for (int i = 0; i < length; ++i) {
    const double product = a[i] * b[i];
    const double square = a[i] * a[i] + b[i] * b[i];
    const double index = (2 * product + c1) * (2 * (products[i] - product) + c2) /
                         ((square + c1) * (squares[i] - square + c2));
    indices[i] = std::isnan(index) ? 0 : index;
  }
  return std::reduce(indices.begin(), indices.end());
}

/// `corners` are the top left pixels of the windows.
double sum_in(const Rows& a, const Rows& b, int channel, Rect corners, const Weights& across,
              const Weights& down) {
  const int length = corners.width + static_cast<int>(across.size()) - 1;
  const int rows = static_cast<int>(down.size());
  std::vector<Moments> recent(rows);
  Moments row{};
  double sum = 0;
  for (int y = 0; y < corners.height + rows - 1; ++y) {
    load_levels(a, corners.x, corners.y + y, channel, std::span(row[0]).first(length));
    load_levels(b, corners.x, corners.y + y, channel, std::span(row[1]).first(length));
    complete(row, length);
    Moments& sums = recent[y % rows] = {};
    for (std::size_t i = 0; i < across.size(); ++i) {
      add_scaled(sums, row, i, across[i], corners.width);
    }
    if (y < rows - 1) continue;
    row = {};
    for (int i = 0; i < rows; ++i) {
      add_scaled(row, recent[(y + 1 + i) % rows], 0, down[i], corners.width);
    }
    sum += sum_of_indices(row, corners.width);
  }
  return sum;
}

}  // namespace

double ssim_of(const Rows& a, const Rows& b, const std::stop_token& stop) {
  const Weights across = weights_for(b.window.width);
  const Weights down = weights_for(b.window.height);
  const Size reach{static_cast<int>(across.size()) - 1, static_cast<int>(down.size()) - 1};
  const Rect corners{b.window.x, b.window.y, b.window.width - reach.width,
                     b.window.height - reach.height};
  std::vector<Rect> tiles;
  for (int y = corners.y; y < corners.bottom(); y += tile.height) {
    for (int x = corners.x; x < corners.right(); x += tile.width) {
      tiles.push_back(corners.overlap({x, y, tile.width, tile.height}));
    }
  }
  const Format format = common_format(a.shape.format, b.shape.format);
  std::vector<double> sums(tiles.size());
  for_each_band(tiles, stop, [&](std::size_t i, Rect part) {
    const bool same =
        same_bits(a, b, {part.x, part.y, part.width + reach.width, part.height + reach.height});
    for (int real = 0; real < real_channels(format); ++real) {
      sums[i] += same ? static_cast<double>(part.size().area())
                      : sum_in(a, b, stored_channel(format, real), part, across, down);
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.) /
         static_cast<double>(corners.size().area() * real_channels(format));
}

}  // namespace warplight
