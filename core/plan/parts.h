#pragma once

#include "core/plan/plan.h"

namespace warplight {

/// Makes one pass of each line of passes that a device runs in one launch: a SampledMorphology or a
/// NetworkInput.
void join_parts(std::vector<Pass>& passes);

}  // namespace warplight
