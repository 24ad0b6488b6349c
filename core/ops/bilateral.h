#pragma once

#include <numbers>

#include "core/ops/definition.h"

namespace warplight {

struct Bilateral {
  static Operation declare() {
    return {.name = "bilateral",
            .group = Group::neighbourhood,
            .help = "Smooths noise and keeps edges",
            .meaning =
                "As OpenCV's: a round window of radius size/2, with Gaussian weights on distance "
                "and on the sum of the channels' absolute differences.",
            .parameters = {{.name = "size",
                            .help = "The window's diameter",
                            .kind = ParameterKind::integer,
                            .initial = "9",
                            .range = {1, 63},
                            .usual = {3, 21},
                            .unit = in_pixels},
                           {.name = "sigma-color",
                            .help = "Larger differences count as edges",
                            .initial = "25",
                            .range = {0.1, 1000},
                            .usual = {1, 100},
                            .unit = "levels"},
                           {.name = "sigma-space",
                            .help = "How far neighbours count",
                            .initial = "3",
                            .range = {0.1, 1000},
                            .usual = {0.5, 10},
                            .unit = in_pixels},
                           border_parameter("reflect101")},
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.integer("size") == 1) return;
    // Gray is three equal colours here, so its sum of differences is three times OpenCV's.
    const Format format = stages.format();
    const float sigma =
        format.from_levels(step.number("sigma-color")) * (format.colour ? 1.F : 3.F);
    const auto falloff = [](float width) {
      return -std::numbers::log2e_v<float> / (2 * width * width);
    };
    stages.add(Bilateral{step.integer("size") / 2, falloff(sigma),
                         falloff(step.real("sigma-space")), step.choice<Border>("border"),
                         step.number("sigma-color"), step.number("sigma-space")});
  }

  [[nodiscard]] Rect needs(Rect region) const { return region.grown(radius, radius); }
  [[nodiscard]] double cost() const { return 40. * radius * radius; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    const Pixel centre = source(x, y);
    Pixel sum;
    int reach = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      while ((reach + 1) * (reach + 1) + dy * dy <= radius * radius) ++reach;
      while (reach * reach + dy * dy > radius * radius) --reach;
      for (int dx = -reach; dx <= reach; ++dx) {
        Pixel pixel = source(x + dx, y + dy);
        const float apart =
            fabsf(pixel.r - centre.r) + fabsf(pixel.g - centre.g) + fabsf(pixel.b - centre.b);
        const float away = static_cast<float>(dx * dx + dy * dy) * space_falloff;
        pixel.a = 1;
        sum = add_weighted(sum, exp2f(fmaf(apart * apart, colour_falloff, away)), pixel);
      }
    }
    return centre.map(sum, [&](float /*own*/, float total) { return total / sum.a; });
  }

  int radius;
  float colour_falloff;
  float space_falloff;
  Border border;
  double sigma_colour;  ///< As given, for OpenCV.
  double sigma_space;
};

}  // namespace warplight
