#pragma once

#include "engine/code/diagnostics.h"
#include "kernels/user/user_gpu.h"

// Each result is cached, so a text is compiled once, whichever run first meets it.
namespace warplight {

/// The bytes of a shared library, from the `c++` on the PATH.
std::string compile_for_host(const std::string& source);

struct DeviceSource {
  /// NVRTC takes a tenth of a second, but knows no host code and no system header.
  enum class Compiler { nvrtc, nvcc };

  std::string text;
  Compiler compiler = Compiler::nvrtc;
  std::string entry = {};  ///< As in `blur<5>`. It is compiled even if nothing uses it.
  bool contracts = true;   ///< Whether a product and a sum may be rounded as one, as nvcc has it.
};

DeviceCode compile_for_device(const DeviceSource& source, int capability);

}  // namespace warplight
