#pragma once

#include "core/chain/chain.h"

// The order in which a photograph's edits work best: cleaning, light, colour, local edits, the
// framing, and what follows the frame. Masks and retouching come before any crop or turn, so they
// stay on their subject when that changes.
namespace warplight {

/// The index at which a new step of that operation belongs.
std::size_t place_for(const Chain& chain, const Operation& operation);
/// The same for one that works under the mask that step `maker` makes.
std::size_t place_under_mask(const Chain& chain, const Operation& operation, int maker);
bool precedes_framing(const Step& step);
/// Where a new mask belongs.
std::size_t place_for_mask(const Chain& chain);

}  // namespace warplight
