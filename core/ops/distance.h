#pragma once

#include "core/ops/whole_image.h"

namespace warplight {

/// Its input is binary. Each pixel first gets its distance from black within its own
/// column, and then takes the best of its row.
struct DistanceTransform : WholeImage {
  enum class Metric : std::uint8_t { l2, l1, c };

  static Operation declare();
  static void lower(const Step& step, Lowering& stages);

  [[nodiscard]] static double cost() { return 30; }

  /// It rises with the distance, and is a whole number.
  template <class Whole>
  [[nodiscard]] constexpr Whole rank(Whole across, Whole down) const {
    if (metric == Metric::l2) return across * across + down * down;
    across = across < 0 ? -across : across;
    return metric == Metric::l1 ? across + down : std::max(across, down);
  }
  /// In a column that has no black, it stands for the distance. It is more than any true one.
  [[nodiscard]] constexpr int none() const { return size.width + size.height; }
  template <class Whole>
  [[nodiscard]] WL_HD float distance_of(Whole best) const {
    if (best >= rank<Whole>(0, none())) return std::numeric_limits<float>::infinity();
    return metric == Metric::l2 ? sqrtf(static_cast<float>(best)) : static_cast<float>(best);
  }

  void define(const Rows& input, const Rows& output, const OverStrips& over_strips) const;

  Metric metric;
  Size size;
};

}  // namespace warplight
