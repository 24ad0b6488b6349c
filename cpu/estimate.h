#pragma once

#include "core/plan/plan.h"

namespace warplight {

/// Roughly how long the `cpu` backend would keep one core busy. It comes from a model and not from
/// a trial, so that the same job on the same machine always gets the same backend, and the same
/// bits. `warplight_bench --table auto` shows how far off it is.
double estimated_core_ms(const Plan& plan);

/// The same model's time for one pixel of a pass, in nanoseconds.
double pixel_ns(const Pass& pass);
/// For a region that is computed by itself, with whatever that does for its halo.
double region_ns(const Pass& pass, Rect region);

}  // namespace warplight
