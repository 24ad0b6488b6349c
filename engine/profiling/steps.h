#pragma once

#include <map>

#include "core/plan/plan.h"
#include "engine/profiling/profile.h"

namespace warplight {

/// The fused plan's passes, each followed by its parts in the unfused plan if it has several. They
/// have no times yet.
std::vector<PassFigures> passes_of(const Plan& fused, const Plan& unfused);

/// The time of each step that ran, by its index. A pass that steps share is parted among them as
/// their times alone are, so the times add up to the whole.
std::map<int, double> step_costs(const Steps& steps);

/// A plan, and one backend's resident phases for it.
struct TimedPlan {
  Plan plan;
  std::vector<Phase> phases;
};

/// Gives the passes of those two plans that backend's times.
void add_times(std::vector<PassFigures>& passes, BackendKind backend, const TimedPlan& fused,
               const TimedPlan& unfused);

}  // namespace warplight
