#pragma once

#include <stop_token>

#include "core/image/rows.h"
#include "core/image/tone_counts.h"

namespace warplight {

/// On all cores.
ToneCounts count_tones(const Rows& rows, const std::stop_token& stop = {});

}  // namespace warplight
