#pragma once

#include <string>

namespace warplight {

struct GlStatus {
  std::string renderer;
  std::string version;
  int max_texture = 0;
  std::string
      problem;  ///< Why there is no OpenGL. Empty when there is, and only then is the rest set.
  std::string interop_problem;  ///< Why CUDA cannot write a texture. Empty when it can.
  std::string interop_cure;
};

/// Makes a context and registers a texture with CUDA. For a process with no Qt application yet.
GlStatus probe_gl(char* program_name);

}  // namespace warplight
