#pragma once

#include "core/ops/smoothing.h"
#include "core/ops/window_size.h"

namespace warplight {

struct Blur {
  using Bell = Smoothing::Bell;

  static Operation declare() {
    const auto sigma = [](std::string_view name, std::string_view help) {
      return Parameter{
          .name = name, .help = help, .range = {0, 250}, .usual = {0, 20}, .unit = in_pixels};
    };
    std::vector<Parameter> parameters = window_parameters(
        {.name = "size",
         .help = "The taps each way, as OpenCV's ksize",
         .kind = ParameterKind::odd_integer,
         .range = {1, 1501},
         .usual = {1, 51},
         .unit = in_pixels},
        {sigma("sigma-y", "In place of sigma, down"), border_parameter("reflect101")});
    Parameter across = sigma(
        "sigma",
        "The standard deviation. With a size, 0 or leaving it out takes OpenCV's for that size");
    across.initial = "2";
    across.follows = {"size", "width", "height"};
    parameters.insert(parameters.begin(), across);
    return {.name = "blur",
            .group = Group::neighbourhood,
            .help = "Softens with a Gaussian",
            .meaning =
                "Without a size it has round(6 sigma + 1) taps, made odd, at every depth. A size "
                "alone has OpenCV's taps: a table up to 9, and beyond that a sigma of 0.15 size + "
                "0.35. A width alone blurs only across, and a height only down. Colour is weighted "
                "by alpha.",
            .parameters = parameters,
            .precision = Precision::carried,
            .tolerance = rounded,
            .cpu_tolerance = Tolerance{.levels = 8, .deep = 1e-4},
            .cpu_tolerance_of = on_cpu};
  }

  /// Across and down.
  static std::array<Bell, 2> bells_of(const Step& step) {
    const Size window = window_of(step);
    const double across = step.number("sigma");
    const double down = step.has("sigma-y") ? step.number("sigma-y") : across;
    const auto bell = [](int count, double sigma) {
      return count > 0 ? Bell{count, sigma} : Bell::of_sigma(sigma);
    };
    return {bell(window.width, across), bell(window.height, down)};
  }

  /// OpenCV's taps in 256ths. From the ends inwards, each takes on what the last lost, and the
  /// middle makes up the sum.
  static std::vector<double> in_fixed_point(const std::vector<float>& taps) {
    const std::size_t count = taps.size();
    std::vector<double> fixed(count, 1);
    double lost = 0;
    for (std::size_t i = 0; i < count / 2; ++i) {
      fixed[i] = fixed[count - 1 - i] = std::rint((taps[i] + lost) * 256) / 256;
      lost += taps[i] - fixed[i];
      fixed[count / 2] -= 2 * fixed[i];
    }
    return fixed;
  }

  /// The error of OpenCV's rounded taps on the worst image there is: white under each weight that
  /// was rounded up, and black under the others. On noise it is about a quarter of that.
  static Tolerance on_cpu(const Step& step) {
    const std::array<Bell, 2> bells = bells_of(step);
    if (std::max(bells[0].count, bells[1].count) > Smoothing::most_fixed_point_taps ||
        step.choice<Border>("border") == Border::zero)
      return rounded;
    const std::array taps = {bells[0].taps(), bells[1].taps()};
    const std::array fixed = {in_fixed_point(taps[0]), in_fixed_point(taps[1])};
    double excess = 0;
    for_each_pixel({0, 0, bells[0].count, bells[1].count}, [&](int x, int y) {
      excess += std::max(fixed[0][x] * fixed[1][y] - taps[0][x] * taps[1][y], 0.);
    });
    return {.levels = std::clamp(std::ceil(255 * excess), 1., 8.), .deep = rounded.deep};
  }

  static void lower(const Step& step, auto& stages) {
    const auto [across, down] = bells_of(step);
    Smoothing::add(across, down, step.choice<Border>("border"), stages.format().alpha, {}, stages);
  }
};

}  // namespace warplight
