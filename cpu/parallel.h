#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "core/image/geometry.h"

namespace warplight {

/// Runs `work(index, band)` on all cores, and stops between bands if asked to.
void for_each_band(const std::vector<Rect>& bands, const std::stop_token& stop,
                   const std::function<void(std::size_t, Rect)>& work);

}  // namespace warplight
