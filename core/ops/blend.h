#pragma once

#include "core/ops/second_image.h"

namespace warplight {

struct Blend {
  enum class Mode { normal, multiply, screen, overlay, darken, lighten };

  static Operation declare() {
    return {.name = "blend",
            .group = Group::two_images,
            .help = "Lays a second image over this one",
            .meaning =
                "a + (mode(a, b) − a) · opacity · the second image's alpha, with the modes of CSS "
                "compositing.",
            .parameters = {SecondImage::image_parameter(),
                           {.name = "opacity",
                            .help = "How much of the second image shows",
                            .initial = "0.5",
                            .range = {0, 1}},
                           {.name = "mode",
                            .help = "How the two are combined",
                            .kind = ParameterKind::choice,
                            .initial = "normal",
                            .choices = {"normal", "multiply", "screen", "overlay", "darken",
                                        "lighten"}},
                           SecondImage::fit_parameter()},
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const float full = stages.format().full();
    stages.add(Blend{SecondImage::attach(step, stages), step.real("opacity"), full, 1 / full,
                     step.choice<Mode>("mode")});
  }

  static constexpr int arithmetic = 20;
  static constexpr bool reads_second_image = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    if (!covered.contains(site.x, site.y)) return pixel;
    const float share = opacity * (site.other.a / full);
    return pixel.map(site.other,
                     [&](float a, float b) { return fmaf(combine(a, b) - a, share, a); });
  }

  [[nodiscard]] WL_HD float combine(float a, float b) const {
    const float product = a * b * per_full;
    if (mode == Mode::normal) return b;
    if (mode == Mode::multiply) return product;
    if (mode == Mode::screen) return a + b - product;
    if (mode == Mode::overlay) return 2 * a <= full ? 2 * product : 2 * (a + b - product) - full;
    return (a < b) == (mode == Mode::darken) ? a : b;
  }

  Rect covered;
  float opacity;
  float full;
  float per_full;
  Mode mode;
};

}  // namespace warplight
