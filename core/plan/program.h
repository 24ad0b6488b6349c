#pragma once

#include <optional>

#include "core/plan/plan.h"

namespace warplight {

/// Puts per-pixel stages in order, and wires them into one pass. The first of them gives its
/// result. Nothing, if they need more instructions, inputs or slots than a program has.
std::optional<Pass> program_of(const std::vector<const Stage*>& stages);

/// A segment's result for every value of its input: one table after another for each of `colours`.
/// `Sample` is its output's.
template <class Sample>
std::vector<Sample> tabulate(const Pass& pass, const Segment& segment, int colours);

}  // namespace warplight
