#pragma once

#include "core/ops/photographic/amount.h"

namespace warplight {

struct Grade {
  static Operation declare() {
    const auto strength = [](std::string_view name) {
      return Parameter{
          .name = name, .help = "The strength of their tint", .initial = "0", .range = {0, 100}};
    };
    const auto hue = [](std::string_view name, std::string_view initial) {
      return Parameter{.name = name,
                       .help = "Red is 0, green 120 and blue 240",
                       .initial = initial,
                       .range = {0, 360},
                       .unit = "degrees"};
    };
    return {.name = "grade",
            .group = Group::colour,
            .help = "Tints the shadows, the midtones and the highlights",
            .meaning =
                "Adds each hue, less its own luma, by a weight that peaks at a luma of 1/4, 1/2 or "
                "3/4. So the luma stays, and black and white stay neutral.",
            .parameters = {strength("shadows"), hue("shadows-hue", "210"), strength("midtones"),
                           hue("midtones-hue", "30"), strength("highlights"),
                           hue("highlights-hue", "45")},
            .starter = "shadows=20 highlights=20",
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("shadows") + step.number("midtones") + step.number("highlights") == 0) return;
    const auto tint = [&](std::string_view range) {
      constexpr float most_chroma = 0.25F;
      const Pixel pure = pure_hue(step.real(concat(range, "-hue")));
      return pure.map(
          [&](float value) { return (value - luma(pure)) * most_chroma * amount_of(step, range); });
    };
    stages.need_colour();
    stages.add(Grade{tint("shadows"), tint("midtones"), tint("highlights")});
  }

  static constexpr int cost = 26;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    // Bernstein's polynomials of degree 4, each scaled to peak at 1.
    const float light = clamp_to(luma(pixel), 0, 1);
    const float dark = 1 - light;
    const float both = light * dark;
    pixel = add_weighted(pixel, (256.F / 27) * both * dark * dark, shadows);
    pixel = add_weighted(pixel, 16 * both * both, midtones);
    return add_weighted(pixel, (256.F / 27) * both * light * light, highlights);
  }

  Pixel shadows, midtones, highlights;  ///< Each has an alpha of 0.
};

}  // namespace warplight
