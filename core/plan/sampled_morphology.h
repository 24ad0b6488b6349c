#pragma once

#include "core/plan/plan.h"

namespace warplight {

struct Morphology;
struct Resize;

/// A dilation or an erosion of 8-bit gray that only a shrink of two taps reads, which leaves most
/// of its rows unread. Such passes become one, with any conversion to gray and any table before
/// them.
struct SampledMorphology {
  /// Nothing unless each of the passes reads just the one before it, and they are of that kind.
  static std::optional<SampledMorphology> of(std::span<const Pass> parts);

  const Segment* table = nullptr;  ///< In the first part.
  const Morphology* morphology = nullptr;
  const Resize* resize = nullptr;
};

/// Makes one pass of each such run of a plan's passes.
void join_sampled_morphology(std::vector<Pass>& passes);

}  // namespace warplight
