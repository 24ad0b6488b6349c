#pragma once

#include "core/chain/chain.h"

namespace warplight {

/// The part of a chain that suits another photograph. It leaves out crops, turns, flips, retouching
/// and drawn masks, and the steps that use such masks or a file of this picture's size.
Chain look_of(const Chain& chain);

}  // namespace warplight
