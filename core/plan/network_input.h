#pragma once

#include "core/plan/plan.h"

namespace warplight {

struct Reframe;
struct Resize;
struct Split;

/// What a neural network is given: opaque 8-bit pixels that are resized by up to two taps, and then
/// any of a frame, a table of floats and planes, in that order. The result is so small that a
/// launch for each would take longer than its work.
struct NetworkInput {
  /// Of a line of two passes or more. Nothing unless they are of that kind.
  static std::optional<NetworkInput> of(std::span<const Pass> parts);

  const Resize* resize = nullptr;
  const Reframe* frame = nullptr;
  const Pass* table = nullptr;  ///< It has one segment.
  const Split* planes = nullptr;
};

}  // namespace warplight
