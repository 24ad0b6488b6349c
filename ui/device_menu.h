#pragma once

#include <functional>

#include "render/renderer.h"

class QMenuBar;

namespace warplight {

/// Each GPU, the CPU and the reference. The one that rendered the last frame is ticked.
void add_device_menu(QMenuBar* bar, const Renderer& renderer,
                     const std::function<void(BackendKind backend, int device)>& choose);

}  // namespace warplight
