#pragma once

#include <functional>

#include "core/plan/pass_job.h"
#include "cpu/vectorised.h"

namespace warplight {

struct StripWork {
  std::size_t bytes = 0;  ///< Read and written, in the whole region.
  int halo = 0;           ///< The rows above and below it that a strip must compute again.
  double pixel_ns = 0;
};

/// Strips fit a core's cache where they can, and are several times as tall as their halo. One that
/// would take more than about a tenth of a second is cut across, so that the work can stop soon.
std::vector<Rect> strips_for_threads(Rect region, const StripWork& work, int threads);

/// Runs `work` on such strips of the job's region, on all cores, and stops between strips if asked
/// to.
void for_each_strip(const PassJob& job, int halo, const std::function<void(Rect)>& work);

}  // namespace warplight
