#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// The largest or smallest sample under a structuring element, which is anchored at half its sides.
struct Morphology {
  /// The first three are in the order of `shape`'s choices.
  enum class Element : std::uint8_t { ellipse, rect, cross, drawn };

  [[nodiscard]] bool covers(int column, int row) const {
    if (element == Element::drawn) return cells[row * size.width + column] != 0;
    const int aside = column - size.width / 2;
    const int rise = row - size.height / 2;
    if (element != Element::ellipse) return element == Element::rect || aside == 0 || rise == 0;
    const int tallest = std::max(size.height / 2, 1);
    const int widest = size.width / 2;
    const double share = (tallest * tallest - rise * rise) * (1. / (tallest * tallest));
    return std::abs(aside) <= std::rint(widest * std::sqrt(share));
  }

  [[nodiscard]] Rect needs(Rect region) const {
    return region.grown(size.width / 2, size.height / 2);
  }
  [[nodiscard]] double cost() const {
    if (element == Element::drawn) return static_cast<double>(size.area());
    return element == Element::rect ? 6 : size.width + size.height;
  }

  /// What stands for a sample that is ignored.
  [[nodiscard]] constexpr float neutral() const {
    return largest ? std::numeric_limits<float>::lowest() : std::numeric_limits<float>::max();
  }

  void define(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    std::vector<std::pair<int, int>> offsets;
    for_each_pixel(Rect::of(size), [&](int column, int row) {
      if (covers(column, row)) offsets.emplace_back(column - size.width / 2, row - size.height / 2);
    });
    const auto pick = [this](float a, float b) { return largest ? fmaxf(a, b) : fminf(a, b); };
    const auto sample = [&](int x, int y) {
      const bool is_ignored = ignores_outside && !input.shape.bounds().contains(x, y);
      return is_ignored ? Pixel{}.with_gray(neutral()) : source(x, y);
    };
    for_each_pixel(output.window, [&](int x, int y) {
      Pixel best = sample(x + offsets[0].first, y + offsets[0].second);
      for (const auto& [dx, dy] : offsets) best = best.map(sample(x + dx, y + dy), pick);
      best.a = source(x, y).a;
      store_pixel(output, x, y, best);
    });
  }

  Size size;
  Element element;
  bool largest;
  Border border;
  /// Only for a drawn element. For the others, replicating the edge comes to the same.
  bool ignores_outside = false;
  const float* cells = nullptr;  ///< Of a drawn element, row by row.
};

}  // namespace warplight
