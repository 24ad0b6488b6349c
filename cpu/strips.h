#pragma once

#include <functional>

#include "core/plan/pass_job.h"
#include "cpu/vectorised.h"

namespace warplight {

/// Runs `work` on strips of the job's region, on all cores, and stops between strips if asked to.
/// One that would take more than about a tenth of a second is cut across, so that it stops soon.
/// Strips fit a core's cache where they can, and are several times as tall as the `halo` rows that
/// each must compute again.
void for_each_strip(const PassJob& job, int halo, const std::function<void(Rect)>& work);

}  // namespace warplight
