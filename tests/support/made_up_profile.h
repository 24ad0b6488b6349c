#pragma once

#include "engine/profiling/profile.h"

namespace warplight {

/// Five equal samples.
Figure steady(double ms);

/// An unsplit run of one kernel, "blur", on a GPU that took 300 ms to start, beside a CPU.
Profile made_up_profile(double transfer_ms, double kernel_ms, double cpu_ms);

/// The same, with something in every view.
Profile full_made_up_profile();

}  // namespace warplight
