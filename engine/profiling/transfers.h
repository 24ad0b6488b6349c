#pragma once

#include "engine/profiling/sampler.h"

namespace warplight {

/// Nothing if the budget has no room for the copy.
std::optional<Floors> measure_floors(Sampler& sampler);

}  // namespace warplight
