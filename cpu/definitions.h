#pragma once

#include "core/ops/list.h"

namespace warplight {

/// Fills the window of `output` by the filter's own definition, on the calling thread.
void define_filter(const Filter& filter, const Rows& input, const Rows& output);

}  // namespace warplight
