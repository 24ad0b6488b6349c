#include "render/interop_advice.h"

#include "core/text.h"

namespace warplight {

InteropStatus explain_missing_interop(std::string_view renderer, std::string_view kernel) {
  const auto names = [](std::string_view text, std::string_view word) {
    return lower_case(text).find(word) != std::string::npos;
  };
  if (names(kernel, "microsoft")) {
    return {0, "WSL does not let CUDA write OpenGL's textures",
            "for the direct path, run Warplight on Linux itself"};
  }
  if (names(renderer, "llvmpipe") || names(renderer, "softpipe")) {
    return {0, "OpenGL is drawn in software, as it is on most remote desktops",
            "use a desktop that NVIDIA's driver draws"};
  }
  // Older drivers leave the maker out of a card's name.
  if (!names(renderer, "nvidia") && !names(renderer, "geforce") && !names(renderer, "quadro") &&
      !names(renderer, "tesla") && !names(renderer, "titan")) {
    return {0, concat("the window is drawn by ", renderer, ", as on a hybrid laptop"),
            "start Warplight with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia"};
  }
  return {0, "CUDA cannot reach the GPU that draws the window",
          "check that CUDA_VISIBLE_DEVICES does not hide it; VirtualGL has no direct path"};
}

}  // namespace warplight
