#pragma once

#include "core/ops/approximate.h"
#include "core/ops/guided.h"
#include "core/ops/photographic/amount.h"

namespace warplight {

/// What local steps know a pixel's brightness by, or how much haze can lie over it.
struct Brightness {
  /// Between the luma and the largest colour, so that a vivid blue does not count as a shadow.
  static WL_HD float of(Pixel pixel) {
    constexpr float brightest = 4;  // Beyond it a variance would lose its last bits.
    return clamp_to(0.5F * (luma(pixel) + largest_colour(pixel)), 0, brightest);
  }

  /// The gray image of the picture that `stages` has reached.
  static Node image(bool least_colour, auto& stages) {
    auto gray = stages.branch(stages.node(), least_colour ? "least colour" : "brightness");
    gray.add(Brightness{least_colour}, Format{Depth::f32, false});
    return gray.node();
  }

  static constexpr int cost = 8;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    // A clear pixel is unlike any other, so the outline of a cut-out is an edge whatever lies
    // hidden.
    constexpr float clear = -2;
    const float gray = is_least_colour ? clamp_to(least_colour(pixel), 0, 1) : of(pixel);
    return Pixel{.a = 1}.with_gray(pixel.a == 0 ? (is_least_colour ? -clear : clear) : gray);
  }

  bool is_least_colour;
};

struct Tone {
  static Operation declare() {
    return {
        .name = "tone",
        .group = Group::tone,
        .help = "Brings back highlights and opens shadows, keeping their texture",
        .meaning =
            "Highlights and shadows multiply each pixel by a gain that depends on its "
            "surroundings' brightness. That is a guided filter over 3% of the longer side, which "
            "follows edges and not texture. Clarity scales what the pixel differs from it by. "
            "Whites and blacks move the ends of the scale. Mid-gray stays.",
        .parameters = {amount_parameter(
                           "highlights",
                           "Below 0 brings back the light parts, even from above white"),
                       amount_parameter("shadows", "Above 0 lifts the dark parts"),
                       amount_parameter("whites", "Moves the white point"),
                       amount_parameter("blacks", "Moves the black point"),
                       amount_parameter("clarity", "Local contrast in the midtones")},
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .before_film = true,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (std::ranges::all_of(step.operation().parameters,
                            [&](const Parameter& row) { return step.number(row.name) == 0; }))
      return;
    constexpr double radius_share = 0.03;
    constexpr float edge_contrast = 0.09F;
    const Size size = stages.size();
    const GuidedWindows windows(size, radius_share * std::max(size.width, size.height));
    const Node brightness = Brightness::image(false, stages);
    const Node fits =
        windows.fits(brightness, brightness, {edge_contrast * edge_contrast, true}, stages);
    stages.add(Tone{{windows.reduced, size},
                    amount_of(step, "highlights"),
                    amount_of(step, "shadows"),
                    amount_of(step, "whites"),
                    amount_of(step, "blacks"),
                    amount_of(step, "clarity")},
               Given{.images = {fits}});
  }

  [[nodiscard]] Rect table_needs(Rect region) const { return fits.needs(region); }

  static constexpr int cost = 130;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const float own = Brightness::of(pixel);
    const float around = larger(fits.fitted(site, own), 0);
    float gain = local_gain(around);
    if (clarity != 0) {
      constexpr float strength = 0.9F;
      const float midtone = clamp_to(4 * around * (1 - around), 0, 1);
      gain *= larger(fmaf(strength * clarity * midtone,
                          (own - around) * reciprocal(larger(larger(own, around), 0.05F)), 1),
                     0);
    }
    if (whites != 0) {
      const float level = own * gain;
      const float light = clamp_to(fmaf(level, 2, -1), 0, 1);
      gain *= fmaf(0.18F * whites, light * light, 1);
    }
    if (highlights < 0) gain *= shoulder_gain(largest_colour(pixel) * gain);
    const float dark = clamp_to(fmaf(own * gain, -2.5F, 1), 0, 1);
    const float offset = 0.1F * blacks * dark * dark;
    return pixel.map([=](float value) { return fmaf(value, gain, offset); });
  }

  /// Both of its curves leave the middle of the scale with a slope of 1, and never turn back.
  [[nodiscard]] WL_HD float local_gain(float around) const {
    constexpr float middle = 0.5F;
    constexpr float headroom = 0.52F;  // At its strongest, all that is lighter fits in this.
    constexpr float shadows_end = 0.55F;
    const float above = larger(around - middle, 0);
    const float squeezed =
        above * reciprocal(square_root(fmaf(above, above * (1 / (headroom * headroom)), 1)));
    const float dark = larger(fmaf(around, -1 / shadows_end, 1), 0);
    const float lift = fmaf(shadows * (shadows > 0 ? 1.8F : 0.65F), dark * dark, 1);
    return lift * fmaf(highlights, (above - squeezed) * reciprocal(larger(around, middle)), 1);
  }

  /// A spark that is too small to have surroundings of its own is brought under white too.
  [[nodiscard]] WL_HD float shoulder_gain(float largest) const {
    constexpr float knee = 0.9F;
    const float above = clamp_to(largest - knee, 0, 1e6F);
    // It loses above² / (above + 1 − knee), which leaves less than 1 − knee.
    return fmaf(highlights, above * above * reciprocal((above + (1 - knee)) * (above + knee)), 1);
  }

  Enlargement fits;
  float highlights, shadows, whites, blacks, clarity;
};

}  // namespace warplight
