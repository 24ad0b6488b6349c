#pragma once

#include "core/ops/list.h"
#include "core/target.h"

namespace warplight {

inline void on_one_thread(Rect region, const std::function<void(Rect)>& work) { work(region); }

/// Fills `output` by the filter's own definition, and returns the level that it found, if any. It
/// runs on the calling thread, unless a whole-image filter is given `over_strips`.
std::optional<float> define_filter(const Filter& filter, const Rows& input, const Target& output,
                                   const OverStrips& over_strips = on_one_thread);

}  // namespace warplight
