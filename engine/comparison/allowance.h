#pragma once

#include "core/plan/backend.h"
#include "core/plan/plan.h"
#include "engine/comparison/discrepancy.h"

namespace warplight {

/// How far a backend may lie from `reference` after this step.
Tolerance tolerance_of(const Step& step, BackendKind backend);

/// How far two backends may lie apart after one step on the same input.
struct Allowance {
  double levels = 0;       ///< For a pixel that is no brighter than white.
  double stray_share = 0;  ///< Of pixels, which may lie further off.

  [[nodiscard]] bool admits(const Discrepancy& difference) const {
    return difference.non_finite == 0 && difference.share(difference.past_bound) <= stray_share;
  }
};

/// The sum of their tolerances against `reference`, for a result of that depth.
Allowance allowance_for(const Step& step, BackendKind a, BackendKind b, Depth depth);

/// The bound on each pixel of `result`, which `plan` makes of `input`. A float's rounding grows
/// with its magnitude, so the bound does too, but only with that of the pixel and of those that it
/// is computed from. All three must outlive it.
ErrorBound bound_for(double levels, const Plan& plan, const Rows& input, const Rows& result);

}  // namespace warplight
