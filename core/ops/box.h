#pragma once

#include <vector>

#include "core/ops/local_mean.h"
#include "core/ops/window_size.h"

namespace warplight {

/// sum/count, rounded half to even. The estimate in floats is off by one at most, and is then
/// mended.
WL_HD float rounded_quotient(std::uint64_t sum, std::uint64_t count) {
  if (count == 0) return 0;
  const auto estimate =
      static_cast<std::uint32_t>(static_cast<float>(sum) / static_cast<float>(count));
  const std::int64_t excess =
      2 * static_cast<std::int64_t>(sum - estimate * count) + (estimate & 1);
  return static_cast<float>(estimate + (excess > static_cast<std::int64_t>(count) ? 1 : 0));
}

struct Box {
  static Operation declare() {
    return {
        .name = "box",
        .group = Group::neighbourhood,
        .help = "Averages over a square",
        .meaning =
            "The rounded mean of width × height pixels, anchored at half of each. Colour is "
            "weighted by "
            "alpha.",
        .parameters = window_parameters({.name = "size",
                                         .help = "The square's side",
                                         .kind = ParameterKind::integer,
                                         .initial = "3",
                                         .range = {1, 1001},
                                         .usual = {1, 51},
                                         .unit = in_pixels},
                                        {border_parameter("reflect101")}),
        .tolerance = exact_on_integers,
        // OpenCV divides in fixed point or in floats, and so can round a near tie the other way.
        .cpu_tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = window_of(step);
    if (size.area() > 1)
      stages.add(Box{size, step.choice<Border>("border"), stages.format().alpha, {}});
  }

  [[nodiscard]] Rect needs(Rect region) const {
    return region.grown(size.width / 2, size.height / 2);
  }
  [[nodiscard]] static double cost() { return 8; }

  /// The mean, from the sums of a window's colours (weighted, if by alpha) and of its alpha.
  template <class Sum>
  [[nodiscard]] WL_HD Pixel mean(const std::array<Sum, 4>& sums) const {
    const auto count = static_cast<Sum>(size.width) * static_cast<Sum>(size.height);
    const auto quotient = [](Sum sum, Sum divisor) {
      if constexpr (std::is_integral_v<Sum>) {
        return rounded_quotient(sum, divisor);
      } else {
        return divisor > 0 ? static_cast<float>(sum / divisor) : 0.F;
      }
    };
    const Sum weight = by_alpha ? sums[3] : count;
    return {quotient(sums[0], weight), quotient(sums[1], weight), quotient(sums[2], weight),
            quotient(sums[3], count)};
  }

  void define(const Rows& input, const Rows& output) const {
    if (input.shape.format.depth == Depth::f32) return define_with<double>(input, output);
    define_with<std::uint64_t>(input, output);
  }

  template <class Sum>
  void define_with(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    const Rect region = output.window;
    std::vector<std::array<Sum, 4>> columns(region.width + size.width - 1);
    for (int y = region.y; y < region.bottom(); ++y) {
      std::ranges::fill(columns, std::array<Sum, 4>{});
      for_each_pixel({0, 0, static_cast<int>(columns.size()), size.height}, [&](int i, int row) {
        const Pixel pixel = source(region.x - size.width / 2 + i, y - size.height / 2 + row);
        for (int c = 0; c < 4; ++c) {
          columns[i][c] += static_cast<Sum>(pixel.channel(c)) *
                           static_cast<Sum>(by_alpha && c < 3 ? pixel.a : 1);
        }
      });
      for (int x = region.x; x < region.right(); ++x) {
        std::array<Sum, 4> sums{};
        for_each_pixel({0, x - region.x, 4, size.width},
                       [&](int c, int i) { sums[c] += columns[i][c]; });
        store_pixel(output, x, y, use(mean(sums), source(x, y)));
      }
    }
  }

  Size size;
  Border border;
  bool by_alpha;
  MeanUse use;
};

}  // namespace warplight
