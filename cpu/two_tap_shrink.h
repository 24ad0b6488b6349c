#pragma once

#include "core/plan/pass_job.h"

namespace warplight {

/// A linear shrink or a halving of 8-bit RGBA or float RGB. OpenCV could be given those only after
/// a look at every pixel, which takes as long as it does. Returns false for any other job.
bool run_two_tap_shrink(const Resize& filter, const PassJob& job);

}  // namespace warplight
