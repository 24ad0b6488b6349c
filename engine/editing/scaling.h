#pragma once

#include "core/chain/chain.h"

namespace warplight {

/// For a copy of the image at this share of its size.
Chain with_lengths_scaled(Chain chain, double scale);

/// The steps that give an output its size. `side` is a parameter of resize, or empty for none.
Chain output_steps(std::string_view side, double length);

}  // namespace warplight
