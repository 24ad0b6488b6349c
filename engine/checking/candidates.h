#pragma once

#include "core/chain/chain.h"

namespace warplight {

/// One way of running a kernel.
struct Variant {
  std::string label;  ///< What sets it apart, as in "block=16x16 TILE=4". Empty for the only one.
  Step step;
};

/// Every combination of the sweeps' values, or with none the step itself. A sweep is `entry` or
/// `block` for the usual values, or one of those or a macro's name with its own, as in `TILE=8,16`.
std::vector<Variant> variants_of(const Step& step, const std::vector<std::string>& sweeps);

}  // namespace warplight
