#pragma once

#include "core/plan/measurement.h"
#include "core/plan/pass_job.h"

namespace warplight {

inline void on_one_thread(Rect region, const std::function<void(Rect)>& work) { work(region); }

/// Fills a part of the job's output by its filter's own definition, and returns what that found, if
/// anything. It runs on the calling thread, unless it is given `over_strips`.
std::optional<Finding> define_filter(const PassJob& job, Rect part,
                                     const OverStrips& over_strips = on_one_thread);

/// The same in pieces so small that it returns soon after it is asked to stop. It leaves the
/// throwing of Cancelled to its caller.
void define_stoppably(const PassJob& job, Rect part);

}  // namespace warplight
