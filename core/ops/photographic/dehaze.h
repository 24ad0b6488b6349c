#pragma once

#include "core/ops/morphology.h"
#include "core/ops/photographic/tone.h"

namespace warplight {

struct Dehaze {
  static Operation declare() {
    return {
        .name = "dehaze",
        .group = Group::tone,
        .help = "Clears a veil of haze, or adds one",
        .meaning =
            "By He's dark channel: the veil v is the least colour nearby, guided by the "
            "picture's edges, times 0.7 · amount/100, and each colour c becomes (c − v)/(1 − v). "
            "So white stays, and so does whatever has a true black beside it.",
        .parameters = {amount_parameter("amount", "Below 0 adds haze")},
        .starter = "amount=30",
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("amount") == 0) return;
    constexpr double radius_share = 0.03;
    constexpr float edge_contrast = 0.04F;
    const Size size = stages.size();
    const GuidedWindows windows(size, radius_share * std::max(size.width, size.height));
    auto least = stages.branch(Brightness::image(true, stages), "dark channel");
    Resize::stretch(windows.reduced, least);
    const Node guide = least.node();
    least.add(Morphology{{3, 3}, Morphology::Element::rect, false, Border::replicate});
    const Node fits = windows.fits(guide, least.node(), {edge_contrast * edge_contrast}, stages);
    stages.add(Dehaze{{windows.reduced, size}, amount_of(step, "amount")}, Given{.images = {fits}});
  }

  [[nodiscard]] Rect table_needs(Rect region) const { return fits.needs(region); }

  static constexpr int cost = 55;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const float least = clamp_to(least_colour(pixel), 0, 1);
    const float dark = clamp_to(fits.fitted(site, least), 0, 1);
    // No pixel has more haze than its own least colour. New haze lies over everything.
    const float veil = 0.7F * amount * (amount > 0 ? smaller(dark, least) : 0.5F + dark);
    const float gain = 1 / (1 - veil);
    return pixel.map([=](float value) { return (value - veil) * gain; });
  }

  Enlargement fits;
  float amount;
};

}  // namespace warplight
