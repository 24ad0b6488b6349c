#pragma once

#include "core/ops/measuring/exact_sums.h"
#include "core/ops/measuring/extremes.h"
#include "core/ops/whole_image.h"
#include "core/plan/measurement.h"

namespace warplight {

/// Its pass gives a table and no picture. Its second input is a binary mask, if it has one.
struct Measure : Gathering {
  static Operation declare();
  static void lower(const Step& step, Lowering& stages);

  static constexpr bool measures = true;
  /// The sums of four channels, and then their extremes.
  static constexpr std::size_t first_extreme = std::size_t{4} * SumPlaces::end;
  static constexpr CountLayout layout{first_extreme + 4 * Extremes::counts, 4 * Extremes::counts};

  [[nodiscard]] Rect needs(Rect region, std::size_t /*input*/ = 0) const {
    return Gathering::needs(region);
  }
  [[nodiscard]] static double cost() { return 10; }
  void take(std::span<const Rows> others) { mask = others.empty() ? Rows{} : others[0]; }

  void count(const Rows& input, Rect region, std::uint64_t* counts,
             const OverStrips& over_strips) const;
  [[nodiscard]] Measurement table_of(const Counts& counts) const;
  [[nodiscard]] Measurement define(const Rows& input, const Rows& output,
                                   const OverStrips& over_strips) const;

  Format format;
  Rows mask = {};
};

}  // namespace warplight
