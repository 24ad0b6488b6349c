#pragma once

#include "core/ops/list.h"

namespace warplight {

/// Fills the window of `output` by the filter's own definition, and returns the level that it
/// found, if any. It runs on the calling thread, unless a whole-image filter is given
/// `over_strips`.
std::optional<float> define_filter(
    const Filter& filter, const Rows& input, const Rows& output,
    const OverStrips& over_strips = [](Rect region, const auto& work) { work(region); });

}  // namespace warplight
