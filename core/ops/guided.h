#pragma once

#include "core/ops/arithmetic.h"
#include "core/ops/box.h"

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
    const float a = fmaf(-means.r, means.g, means.b) / ((variance > 0 ? variance : 0) + epsilon);
    return {a, fmaf(-a, means.r, means.g), 0, 1};
  }

  float epsilon;
};

/// Interpolates a reduced image linearly at the pixels of a larger one.
struct Enlargement {
  Enlargement() = default;
  Enlargement(Size small, Size large)
      : size(small),
        per_column(static_cast<float>(small.width) / static_cast<float>(large.width)),
        per_row(static_cast<float>(small.height) / static_cast<float>(large.height)) {}

  [[nodiscard]] static WL_HD float place(int index, float ratio, int side) {
    return clamp_to(fmaf(static_cast<float>(index) + 0.5F, ratio, -0.5F), 0,
                    static_cast<float>(side - 1));
  }
  [[nodiscard]] Rect needs(Rect region) const {
    const auto column = [&](int x) { return static_cast<int>(place(x, per_column, size.width)); };
    const auto row = [&](int y) { return static_cast<int>(place(y, per_row, size.height)); };
    // A kernel's thread computes whole runs of pixels, some of them outside the region.
    constexpr int overhang = 16;
    return Rect::between(column(region.x - overhang), row(region.y),
                         column(region.right() + overhang) + 2, row(region.bottom() - 1) + 2);
  }
  /// The first two colours there.
  [[nodiscard]] WL_HD std::array<float, 2> at(const Site& site) const {
    const float x = place(site.x, per_column, size.width);
    const float y = place(site.y, per_row, size.height);
    const auto left = static_cast<int>(x);
    const auto top = static_cast<int>(y);
    const float* corner = site.table.at(left, top);
    const int across = left + 1 < size.width ? site.table.channels : 0;
    const int down = top + 1 < size.height ? site.table.pitch : 0;
    const auto along = [&](const float* entry) {
      return fmaf(x - static_cast<float>(left), entry[across] - entry[0], entry[0]);
    };
    const auto colour = [&](int channel) {
      const float upper = along(corner + channel);
      return fmaf(y - static_cast<float>(top), along(corner + down + channel) - upper, upper);
    };
    return {colour(0), colour(1)};
  }

  Size size;
  float per_column = 1;
  float per_row = 1;
};

/// From the guide, and the mean fits as its table: a · guide + b.
struct GuidedResult {
  /// Filters `input` by the image that `stages` has reached. Both are gray floats of one size.
  /// `radius` is in pixels, and contrast below the root of `epsilon` counts as no edge.
  static void filter(const Node& input, double radius, float epsilon, auto& stages) {
    constexpr double reduced_radius = 4;
    const Size size = stages.size();
    const double scale = std::min(reduced_radius / radius, 1.);
    const auto side = [&](int length) {
      return std::max(static_cast<int>(std::lround(length * scale)), 1);
    };
    const Size small{side(size.width), side(size.height)};
    const Box mean{
        2 * static_cast<int>(std::lround(radius * scale)) + 1, Border::reflect, false, {}};
    const std::string text = concat("guided ", radius, " ", epsilon);
    auto values = stages.branch(input, text);
    auto fits = stages.branch(stages.node(), text);
    Resize::stretch(small, values);
    Resize::stretch(small, fits);
    auto squares = stages.branch(fits.node(), text);
    squares.add(Multiply{Rect::of(small), 1}, Given{.images = {fits.node()}});
    squares.add(mean);
    fits.add(GuidedTerms{}, fits.format().in_colour(), Given{.images = {values.node()}});
    fits.add(mean);
    fits.add(GuidedFit{epsilon}, Given{.images = {squares.node()}});
    fits.add(mean);
    stages.add(GuidedResult{{small, size}}, Given{.images = {fits.node()}});
  }

  [[nodiscard]] Rect table_needs(Rect region) const { return fits.needs(region); }

  static constexpr int cost = 30;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel guide, const Site& site) const {
    const std::array<float, 2> fit = fits.at(site);
    return guide.with_gray(fmaf(fit[0], guide.r, fit[1]));
  }

  Enlargement fits;
};

}  // namespace warplight
