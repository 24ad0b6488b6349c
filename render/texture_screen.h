#pragma once

#include "engine/profiling/profiler.h"

namespace warplight {

class GlContext;

/// The editor's own way of presenting, for the profiler. While it lives, the context is current on
/// the thread that made it. The context must belong to no thread before, and belongs to none after.
std::unique_ptr<Screen> make_texture_screen(GlContext& context);

}  // namespace warplight
