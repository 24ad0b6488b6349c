#pragma once

#include "core/plan/plan.h"

namespace warplight {

struct Morphology;
struct Resize;

/// A dilation or an erosion of 8-bit gray that only a shrink of two taps reads, which leaves most
/// of its rows unread. Such passes become one, with any conversion to gray and any table before
/// them.
struct SampledMorphology {
  /// Of a line of two passes or more. Nothing unless they are of that kind.
  static std::optional<SampledMorphology> of(std::span<const Pass> parts);

  const Segment* table = nullptr;  ///< In the first part.
  const Morphology* morphology = nullptr;
  const Resize* resize = nullptr;
};

}  // namespace warplight
