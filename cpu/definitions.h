#pragma once

#include "core/plan/pass_job.h"

namespace warplight {

inline void on_one_thread(Rect region, const std::function<void(Rect)>& work) { work(region); }

/// Fills `output` by the filter's own definition, and returns the level that it found, if any. It
/// runs on the calling thread, unless a whole-image filter is given `over_strips`.
std::optional<float> define_filter(const Filter& filter, const Rows& input, const Target& output,
                                   const OverStrips& over_strips = on_one_thread);

/// Fills a part of the job's output by its filter's definition, in pieces so small that it returns
/// soon after it is asked to stop. It leaves the throwing of Cancelled to its caller.
void define_stoppably(const PassJob& job, Rect part);

}  // namespace warplight
