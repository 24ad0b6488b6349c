#pragma once

#include <deque>

#include "ui/charts/drawing.h"
#include "ui/frame_time.h"

namespace warplight {

/// How many frames the Live view has room for.
constexpr std::size_t live_frames = 120;

/// The oldest is first.
Drawing live_drawing(const std::deque<FrameTime>& frames);

}  // namespace warplight
