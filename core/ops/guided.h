#pragma once

#include "core/ops/arithmetic.h"
#include "core/ops/box.h"
#include "core/ops/enlargement.h"

// He and Sun's fast guided filter. In each window it fits the input as a · guide + b. The fits are
// made and averaged on a reduced copy, and only their use is at full size.
namespace warplight {

/// From the guide, and the input as its second image: the two, and their product.
struct GuidedTerms {
  static constexpr int cost = 1;
  static constexpr bool reads_second_image = true;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel guide, const Site& site) const {
    return {guide.r, site.other.r, guide.r * site.other.r, 1};
  }
};

/// From the means of those, and that of the guide's square as its second image: a and b.
struct GuidedFit {
  static constexpr int cost = 12;
  static constexpr bool reads_second_image = true;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel means, const Site& site) const {
    const float variance = fmaf(-means.r, means.r, site.other.r);
    const float spread = larger(variance, 0);
    const float a =
        fmaf(-means.r, means.g, means.b) *
        (is_sharp ? spread / fmaf(spread, spread, epsilon * epsilon) : 1 / (spread + epsilon));
    return {a, fmaf(-a, means.r, means.g), 0, 1};
  }

  float epsilon;
  /// Squares both terms, which parts texture from edges more clearly, and keeps edges exactly.
  bool is_sharp = false;
};

/// The guided filter's windows on an image of some size.
struct GuidedWindows {
  /// `pixels` is their radius.
  GuidedWindows(Size size, double pixels) {
    constexpr double reduced_radius = 4;
    const double scale = std::min(reduced_radius / pixels, 1.);
    const auto side = [&](int length) {
      return std::max(static_cast<int>(std::lround(length * scale)), 1);
    };
    reduced = {side(size.width), side(size.height)};
    radius = static_cast<int>(std::lround(pixels * scale));
  }

  /// The mean a and b for a guide and an input, which are gray floats of full or reduced size.
  Node fits(const Node& guide, const Node& input, GuidedFit fit, auto& stages) const {
    const Box mean{{2 * radius + 1, 2 * radius + 1}, Border::reflect, false, {}};
    const std::string text = concat("guided ", radius, " ", fit.epsilon, " ", int{fit.is_sharp});
    auto values = stages.branch(input, text);
    auto terms = stages.branch(guide, text);
    Resize::stretch(reduced, values);
    Resize::stretch(reduced, terms);
    auto squares = stages.branch(terms.node(), text);
    squares.add(Multiply{Rect::of(reduced), {1}}, Given{.images = {terms.node()}});
    squares.add(mean);
    terms.add(GuidedTerms{}, terms.format().in_colour(), Given{.images = {values.node()}});
    terms.add(mean);
    terms.add(fit, Given{.images = {squares.node()}});
    // A pixel is interpolated between cells. If it met a window that has not seen the cells on both
    // of its sides, an edge there would get a thin halo.
    constexpr int margin = 2;
    const int reach = fit.is_sharp ? radius - margin : radius;
    if (reach > 0) terms.add(Box{{2 * reach + 1, 2 * reach + 1}, Border::reflect, false, {}});
    return terms.node();
  }

  Size reduced;
  int radius;  ///< On the reduced copy.
};

/// From the guide, and the mean fits as its table: a · guide + b.
struct GuidedResult {
  [[nodiscard]] Rect table_needs(Rect region) const { return fits.needs(region); }

  static constexpr int cost = 30;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel guide, const Site& site) const {
    return guide.with_gray(fits.fitted(site, guide.r));
  }

  Enlargement fits;
};

}  // namespace warplight
