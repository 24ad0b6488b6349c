#pragma once

#include <optional>

#include "core/plan/plan.h"

namespace warplight {

inline bool folds_into_table(const Stage& stage) {
  return stage.is_per_sample() && stage.input.format.depth != Depth::f32;
}

/// Puts per-pixel stages in order, and wires them into one pass. The first of them gives its
/// result. Nothing, if they need more instructions, inputs or slots than a program has.
std::optional<Pass> program_of(const std::vector<const Stage*>& stages);

/// A segment's result for every value of `Sample`: one table after another for each of `colours`.
template <class Sample>
std::vector<Sample> tabulate(const Pass& pass, const Segment& segment, int colours);

}  // namespace warplight
