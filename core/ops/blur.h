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
                            .unit = "px"},
                           border_parameter("reflect101")},
            .tolerance = rounded,
            // Up to sigma 3, OpenCV rounds the taps of an 8-bit blur to 1/256. That is 2 levels off
            // on noise, and this much on an image made to follow the rounding.
            .cpu_tolerance = Tolerance{.levels = 8, .deep = 1e-4}};
  }
  static void lower(const Step& step, auto& stages) {
    const double sigma = step.number("sigma");
    const int count = Smoothing::taps_for(sigma);
    if (count == 1) return;
    stages.add(Smoothing{stages.with_constants(Smoothing::gaussian(sigma, count)), count, sigma,
                         step.choice<Border>("border"), stages.format().alpha});
  }
};

}  // namespace warplight
