#pragma once

#include "core/plan/plan.h"
#include "engine/profiling/profile.h"

namespace warplight {

/// The fused plan's passes, each followed by its parts in the unfused plan if it has several. They
/// have no times yet.
std::vector<PassFigures> passes_of(const Plan& fused, const Plan& unfused);

/// Gives the passes one backend's times, from its resident phases for each plan.
void add_times(std::vector<PassFigures>& passes, BackendKind backend,
               const std::vector<Phase>& fused, const std::vector<Phase>& unfused);

}  // namespace warplight
