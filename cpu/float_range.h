#pragma once

#include <limits>

#include "core/image/rows.h"

namespace warplight {

constexpr float any_finite = std::numeric_limits<float>::max();

/// Whether every sample of the window is a number no larger in magnitude than `limit`. Integer
/// samples always are.
bool is_within(const Rows& rows, float limit);

}  // namespace warplight
