#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct ToneMap {
  static Operation declare() {
    return {
        .name = "tone-map",
        .group = Group::tone,
        .help = "Rolls light above white off into the scale, as film does",
        .meaning =
            "In linear light, x becomes s · x^c/(x^c + k), where c is the contrast, and s and k "
            "keep 18% gray and take 2^white to 1. A pixel's largest and least colour go through "
            "that, and the third keeps its place between them, so the hue stays. On a camera RAW "
            "it takes the place of the film curve.",
        .parameters = {{.name = "white",
                        .help = "How far above white the light that becomes white lies",
                        .initial = "4",
                        .range = {0, 16},
                        .usual = {0, 8},
                        .unit = "stops"},
                       {.name = "contrast",
                        .help = "The steepness in the shadows and midtones",
                        .initial = "1.3",
                        .range = {1, 3},
                        .usual = {1, 2}}},
        .sees = Sees::light,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    constexpr double gray = 0.18;
    const double contrast = step.number("contrast");
    // The curve's reciprocal is a straight line in x^−c, which goes through these two points.
    const double at_gray = std::pow(gray, -contrast);
    const double at_white = std::exp2(-contrast * step.number("white"));
    const double slope = (1 / gray - 1) / (at_gray - at_white);
    stages.convert(nullptr, Depth::f32, true);
    stages.add(ToneMap{static_cast<float>(contrast), static_cast<float>(1 - slope * at_white),
                       static_cast<float>(slope), std::exp2(step.real("white"))},
               stages.format().referred_to(Referred::display));
  }

  [[nodiscard]] WL_HD float curve(float light) const {
    const float power = portable_power(clamp_to(light, 0, white), contrast);
    return power / fmaf(power, per_power, at_black);
  }

  static constexpr int cost = 90;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel light, const Site& /*site*/) const {
    light = light.map([](float value) { return clamp_to(value, -1e18F, 1e18F); });
    const float least = least_colour(light);
    const float most = largest_colour(light);
    // A colour outside sRGB has one below 0, and stays as far outside.
    const float high = curve(most);
    const float low = least < 0 ? high * larger(least / larger(most, 1e-20F), -1) : curve(least);
    const float scale = (high - low) / larger(most - least, 1e-20F);
    return light.map([=](float value) { return fmaf(value - least, scale, low); });
  }

  float contrast;
  float per_power;
  float at_black;
  float white;
};

}  // namespace warplight
