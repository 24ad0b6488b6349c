#pragma once

#include "core/chain/operation.h"

namespace warplight {

/// A short chain that puts it to a usual use. Where none is listed, that is its name alone.
std::string_view example_of(const Operation& operation);

}  // namespace warplight
