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
                "CSS's source-over compositing and modes, with the second image in this one's "
                "colours and its alpha times opacity. Over opaque pixels that is a + (mode(a, b) − "
                "a) · opacity · alpha.",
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
            .precision = Precision::carried,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    const SecondImage second = SecondImage::picture(step, stages);
    stages.add(Blend{second.covered, step.real("opacity"), format.full(), 1 / format.full(),
                     step.choice<Mode>("mode"), format.alpha, second.node.shape.format.alpha},
               Given{.images = {second.node}});
  }

  static constexpr int cost = 20;
  static constexpr bool reads_second_image = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    if (!covered.contains(site.x, site.y)) return pixel;
    // A float image that has no alpha is read with 1 for it, whatever the units of its colours.
    const float above = second_has_alpha ? opacity * (site.other.a / full) : opacity;
    if (!has_alpha)
      return pixel.map(site.other,
                       [&](float a, float b) { return fmaf(combine(a, b) - a, above, a); });
    const float clear = 1 - pixel.a / full;
    const float alpha = fmaf(above, clear, pixel.a / full);
    const float share = alpha > 0 ? above / alpha : 0;
    Pixel result = pixel.map(site.other, [&](float a, float b) {
      // Where nothing lies below, the mode has nothing to act on.
      if (clear == 1 && above > 0) return b;
      const float mixed = combine(a, b);
      return fmaf(fmaf(clear, b - mixed, mixed) - a, share, a);
    });
    result.a = full == 1 ? alpha : round_sample(alpha * full, full);
    return result;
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
  bool has_alpha = false;
  bool second_has_alpha = false;
};

}  // namespace warplight
