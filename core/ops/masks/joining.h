#pragma once

#include "core/ops/arithmetic.h"
#include "core/ops/blend.h"
#include "core/ops/invert.h"
#include "core/ops/masks/gradients.h"
#include "core/ops/masks/refine.h"
#include "core/ops/mix.h"

// How a step's own mask is inverted, and joined to another.
namespace warplight {

/// What the step gives when it is switched off: the mask that it joins or refines, or else a black
/// one.
inline Node mask_before(const Step& step, auto& stages) {
  for (const std::string_view way : {"add-to", "take-from", "within"}) {
    if (!step.has(way)) continue;
    auto other = stages.branch(gray_of(step, way, stages), "other mask");
    AsMask::convert(stages.format().depth, other);
    return other.node();
  }
  if (step.operation().find_parameter("image") && step.has("image")) {
    auto rough = stages.branch(RefineMask::rough(step, stages), "other mask");
    AsMask::convert(stages.format().depth, rough);
    return rough.node();
  }
  auto empty = stages.branch(stages.node(), "no mask");
  empty.start(LinearMask::empty(stages.format()));
  return empty.node();
}

/// Joins the mask that `stages` has reached to `other`, as the step says.
inline void join_mask(const Node& other, const Step& step, auto& stages) {
  const float full = stages.format().full();
  const Rect all = Rect::of(stages.size());
  if (step.toggle("invert") != step.has("take-from")) stages.add(Invert{full});
  if (step.has("add-to")) {
    stages.add(Blend{all, 1, full, 1 / full, Blend::Mode::screen}, Given{.images = {other}});
  } else if (step.has("take-from") || step.has("within")) {
    stages.add(Multiply{all, {full}}, Given{.images = {other}});
  }
}

}  // namespace warplight
