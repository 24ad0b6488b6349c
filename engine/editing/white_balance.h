#pragma once

#include "core/chain/chain.h"

// Setting the white balance from a spot that should be gray.
namespace warplight {

/// What the chain's white balance is given, with the geometry of the steps after it. A camera RAW
/// is shown as it is developed.
Chain before_white_balance(const Chain& chain, const Image& source);

struct BalancedChain {
  Chain chain;
  bool falls_short;  ///< The cast is beyond the step's range.
};

/// The chain whose white balance turns the mean of `patch`, a part of that picture, gray. Where it
/// has none, one is added where the sliders would put it. An Error if the patch says nothing of the
/// light.
BalancedChain balanced_on(Chain chain, const Image& patch, const Image& source);

}  // namespace warplight
