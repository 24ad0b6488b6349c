#pragma once

#include "core/image/colour_space.h"
#include "core/ops/masks/mask.h"

namespace warplight {

struct RangeMask {
  static Operation declare() {
    const auto level = [](std::string_view name, std::string_view help, std::string_view initial) {
      return Parameter{
          .name = name, .help = help, .initial = initial, .range = {0, 255}, .unit = "levels"};
    };
    const auto angle = [](std::string_view name, std::string_view help, std::string_view initial) {
      return Parameter{
          .name = name, .help = help, .initial = initial, .range = {0, 360}, .unit = "degrees"};
    };
    return {
        .name = "mask-range",
        .group = Group::mask,
        .help = "Makes a mask of the pixels that have some lightness and hue",
        .meaning =
            "White where the sRGB luma lies from low to high and the HSV hue within hue-width/2 "
            "of hue, with a smoothstep outside each range. Gray has no hue, so with one given "
            "the mask also fades as the largest and least colour come within 20 levels.",
        .parameters = mask_parameters(
            {level("low", "The darkest that is all in", "0"),
             level("high", "The lightest that is all in", "255"),
             level("feather", "How far beyond those it fades", "20"),
             angle("hue", "Red is 0, green 120 and blue 240; unset, any colour is in", ""),
             angle("hue-width", "The hues that are all in", "40"),
             angle("hue-feather", "How far beyond those it fades", "20")}),
        .starter = "low=128",
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("low") > step.number("high")) throw Error("low must not lie above high");
    const Format mask{stages.format().depth, false};
    if (!ColourSpace::of(stages.format().space).is_srgb()) stages.convert(nullptr, Depth::f32);
    // Wider than the luma's rounding, so that a gray at the very end of a range is in it.
    constexpr float slack = 1e-3F;
    stages.add(
        RangeMask{255 / stages.format().full(), step.real("low") - slack, step.real("high") + slack,
                  1 / std::max(step.real("feather"), slack),
                  step.has("hue") ? step.real("hue") : -1, step.real("hue-width") / 2 + slack,
                  1 / std::max(step.real("hue-feather"), slack), mask.full()},
        mask);
  }

  static constexpr int cost = 50;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const float level = clamp_to(luma(pixel) * to_levels, 0, 255);
    const float share = smoothstep(fmaf(std::min(level - low, high - level), per_feather, 1));
    if (hue < 0) return mask_pixel(share, full);
    constexpr float clearly_coloured = 20;
    const HueAndChroma colour = hue_and_chroma(pixel);
    const float apart = fabsf(colour.degrees - hue);
    return mask_pixel(
        share * smoothstep(fmaf(half_width - std::min(apart, 360 - apart), per_hue_feather, 1)) *
            smoothstep(colour.chroma * to_levels * (1 / clearly_coloured)),
        full);
  }

  float to_levels;
  float low, high;
  float per_feather;
  float hue;  ///< Below 0 for any.
  float half_width;
  float per_hue_feather;
  float full;
};

}  // namespace warplight
