#pragma once

#include "core/ops/smoothing.h"

namespace warplight {

struct Blur {
  static Operation declare() {
    return {.name = "blur",
            .group = Group::neighbourhood,
            .help = "Softens with a Gaussian",
            .meaning =
                "A Gaussian of round(6 sigma + 1) taps, made odd, at every depth. Colour is "
                "weighted by alpha.",
            .parameters = {{.name = "sigma",
                            .help = "The standard deviation",
                            .initial = "2",
                            .range = {0, 250},
                            .usual = {0, 20},
                            .unit = in_pixels},
                           border_parameter("reflect101")},
            .precision = Precision::carried,
            .tolerance = rounded,
            .cpu_tolerance = Tolerance{.levels = 8, .deep = 1e-4},
            .cpu_tolerance_of = on_cpu};
  }

  /// The error of OpenCV's rounded taps on the worst image there is: white under each weight that
  /// was rounded up, and black under the others. On noise it is about a quarter of that.
  static Tolerance on_cpu(const Step& step) {
    const int count = Smoothing::taps_for(step.number("sigma"));
    if (count == 1 || count > Smoothing::most_fixed_point_taps ||
        step.choice<Border>("border") == Border::zero)
      return rounded;
    const std::vector<float> taps = Smoothing::gaussian(step.number("sigma"), count);
    // From the ends inwards, each tap takes on what the last lost, and the middle makes up the sum.
    std::vector<double> fixed(count, 1);
    double lost = 0;
    for (int i = 0; i < count / 2; ++i) {
      fixed[i] = fixed[count - 1 - i] = std::rint((taps[i] + lost) * 256) / 256;
      lost += taps[i] - fixed[i];
      fixed[count / 2] -= 2 * fixed[i];
    }
    double excess = 0;
    for_each_pixel({0, 0, count, count}, [&](int x, int y) {
      excess += std::max(fixed[x] * fixed[y] - taps[x] * taps[y], 0.);
    });
    return {.levels = std::clamp(std::ceil(255 * excess), 1., 8.), .deep = rounded.deep};
  }

  static void lower(const Step& step, auto& stages) {
    const double sigma = step.number("sigma");
    const int count = Smoothing::taps_for(sigma);
    if (count == 1) return;
    const Constants taps = constants_of(Smoothing::gaussian(sigma, count));
    stages.add(
        Smoothing{taps->data(), count, sigma, step.choice<Border>("border"), stages.format().alpha},
        Given{taps});
  }
};

}  // namespace warplight
