#pragma once

#include <string_view>

#include "render/interop.h"

namespace warplight {

/// Why a working CUDA cannot write this OpenGL's textures, and the cure. `renderer` is
/// GL_RENDERER, and `kernel` the kernel's release.
InteropStatus explain_missing_interop(std::string_view renderer, std::string_view kernel);

}  // namespace warplight
