#pragma once

#include "core/chain/chain.h"
#include "core/image/image.h"

namespace warplight {

/// `after`, which differs from `before` in its `lens`, with its healing and its drawn masks moved
/// so that they stay on their subjects.
Chain with_drawings_in_place(const Chain& before, Chain after, const Image& image);

}  // namespace warplight
