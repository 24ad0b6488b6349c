#pragma once

#include <deque>

#include "ui/canvas/frame_time.h"
#include "ui/charts/drawing.h"

namespace warplight {

/// How many frames the Live view has room for.
constexpr std::size_t live_frames = 120;

/// The oldest is first.
Drawing live_drawing(const std::deque<FrameTime>& frames);

}  // namespace warplight
