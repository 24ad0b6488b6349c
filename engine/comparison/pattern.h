#pragma once

#include "engine/comparison/discrepancy.h"

namespace warplight {

/// A sentence on the usual slips of a port, if one explains how `file` differs from `result`:
/// swapped red and blue, a flip, a shift of one pixel, or another rule at the border.
std::string pattern_of(const Image& result, const Image& file, const Discrepancy& difference,
                       const std::stop_token& stop = {});

}  // namespace warplight
