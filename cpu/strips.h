#pragma once

#include <functional>

#include "core/pass_job.h"

// Compiles a loop for AVX2 with FMA as well as for the baseline, and picks one at start-up, as
// OpenCV does for its own loops. Both give the same bits.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define WL_VECTORISED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define WL_VECTORISED
#endif

namespace warplight {

/// Runs `work` on strips of the job's region, on all cores, and stops between strips if asked to.
/// Strips fit a core's cache where they can, and are several times as tall as the `halo` rows that
/// each must compute again.
void for_each_strip(const PassJob& job, int halo, const std::function<void(Rect)>& work);

}  // namespace warplight
