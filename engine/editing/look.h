#pragma once

#include "core/chain/chain.h"

namespace warplight {

/// The part of a chain that suits another photograph. It leaves out crops, turns, flips, tilts,
/// retouching and drawn masks, and the steps that use such masks or a file of this picture's size.
Chain look_of(const Chain& chain);

/// For a look that will be laid on top of other edits.
Chain without_lens(const Chain& look);

/// Another picture's look in place of the chain's own. What belongs to this picture stays, and an
/// Error says if it cannot.
Chain with_look(const Chain& chain, const Chain& look);

}  // namespace warplight
