#pragma once

#include "core/ops/definition.h"

namespace warplight {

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
  /// The table's first `Count` channels.
  template <int Count>
  [[nodiscard]] WL_HD std::array<float, Count> at(const Site& site) const {
    const float x = place(site.x, per_column, size.width);
    const float y = place(site.y, per_row, size.height);
    const auto left = static_cast<int>(x);
    const auto top = static_cast<int>(y);
    // Rows, and then 32-bit indexes into them, which a vector unit can gather by.
    const float* upper_row = site.table.at(site.table.left, top);
    const float* lower_row = upper_row + (top + 1 < size.height ? site.table.pitch : 0);
    const int first = (left - site.table.left) * site.table.channels;
    const int second = (std::min(left + 1, size.width - 1) - site.table.left) * site.table.channels;
    const auto along = [&](const float* row) {
      return fmaf(x - static_cast<float>(left), row[second] - row[first], row[first]);
    };
    std::array<float, Count> values{};
    for (int channel = 0; channel < Count; ++channel) {
      const float upper = along(upper_row + channel);
      values[channel] =
          fmaf(y - static_cast<float>(top), along(lower_row + channel) - upper, upper);
    }
    return values;
  }

  /// a · guide + b, where the table holds those two.
  [[nodiscard]] WL_HD float fitted(const Site& site, float guide) const {
    const std::array<float, 2> fit = at<2>(site);
    return fmaf(fit[0], guide, fit[1]);
  }

  Size size;
  float per_column = 1;
  float per_row = 1;
};

}  // namespace warplight
