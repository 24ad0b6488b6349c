#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/image/tone_counts.h"

// CUDA writing into OpenGL's textures. Everything here, destructors included, needs a current
// OpenGL context.
namespace warplight {

class Backend;
class Texture;

struct InteropStatus {
  int device = 0;       ///< The CUDA device that draws the display, where one does.
  std::string problem;  ///< Empty when a texture could be registered.
  std::string cure;
};

InteropStatus probe_interop();

/// A texture that is registered with CUDA. It must be destroyed before the texture is.
class SharedTexture {
 public:
  SharedTexture() = default;
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;
  virtual ~SharedTexture() = default;

  /// As `LevelWriter::write` does, on the `cuda` backend given.
  virtual ToneCounts write(Backend& backend,
                           const std::function<void(std::uint64_t surface)>& start) = 0;
};

/// Registers it on the thread's current device. An Error if CUDA refuses.
std::unique_ptr<SharedTexture> share_with_cuda(const Texture& texture);

}  // namespace warplight
