#pragma once

#include <string>

#include "engine/comparison/discrepancy.h"

// Each gives a sentence if its kind of slip explains how the file differs from the result, and
// otherwise nothing.
namespace warplight {

/// Only some places are wrong: a last block, the seams between tiles, or the border.
std::string place_slip(const Rows& result, const Rows& file, const std::stop_token& stop);

/// The right samples are in the wrong order: swapped, flipped, shifted, planar or at another pitch.
std::string layout_slip(const Rows& result, const Rows& file, const Discrepancy& difference,
                        const std::stop_token& stop);

}  // namespace warplight
