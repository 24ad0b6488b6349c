#pragma once

#include "core/chain/chain.h"

// A chain's healing, and its masks, each known by its name.
namespace warplight {

/// A preset's are left out, since they go with it.
std::vector<std::string> masks_in(const Chain& chain);
/// The index of the step that makes that mask.
std::optional<int> mask_step(const Chain& chain, std::string_view mask);
/// The index of the step that heals the picture itself.
std::optional<int> healing_step(const Chain& chain);
/// Whether any step works under it.
bool is_in_use(const Chain& chain, std::string_view mask);

/// With a new mask or healing step, before any crop or turn.
Chain with_local_step(Chain chain, Step step);
/// Without the steps that work under it, too. An Error if another step needs one of them.
Chain without_mask(Chain chain, std::string_view mask);

/// The chain's result, with the mask laid over it in red wherever later steps have moved it.
Chain with_mask_tinted(Chain chain, std::string_view mask);

}  // namespace warplight
