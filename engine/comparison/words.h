#pragma once

#include "engine/comparison/comparison.h"

// What the window and the command line both say of a comparison.
namespace warplight {

/// Whole levels as they are, others to three digits, and "∞".
std::string level_text(double levels);
/// "0.4%". It is never 0% or 100% through rounding.
std::string share_text(double share);
/// "1 level in 0.4% of pixels", or "up to 9 levels in 3 pixels".
std::string extent_text(const Discrepancy& difference);
/// The errors that a bin of the histogram counts, such as "2 to 4".
std::string bin_text(std::size_t bin);

/// Names and values, from the largest error to the SSIM.
std::vector<std::array<std::string, 2>> figures_of(const Comparison& comparison);
/// A step's number and name, its own error, what it is allowed, and the error so far.
std::array<std::string, 4> cells_of(const StepComparison& step);
/// One sentence: whether the two agree, by how much they differ, and which step is to blame.
std::string verdict_of(const Comparison& comparison);

/// Which step or which slip did it, in sentences.
std::vector<std::string> account_of(const Comparison& comparison);

}  // namespace warplight
