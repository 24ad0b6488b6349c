#pragma once

#include <memory>

#include "core/image/image.h"

namespace warplight {

class AlphaMipmaps;

/// A gray or RGBA texture with all its mip levels. Every call, the destructor included, needs a
/// current context. It serves one thread at a time: the worker's, or the window's while it is
/// shown.
class Texture {
 public:
  explicit Texture(const Shape& shape);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  static int max_side();

  [[nodiscard]] unsigned id() const { return id_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int levels() const;

  void upload(const Image& image) const;
  /// A part of the top level, as an image of its own.
  [[nodiscard]] Image read(Rect part) const;
  /// OpenGL's own, which weight no colour by its alpha.
  void make_mipmaps() const;
  /// Makes the mipmaps, and waits. So the window is given only finished textures, and never waits.
  void complete(AlphaMipmaps& for_alpha);

  /// Marks the end of the current context's work on the texture.
  void set_fence();
  /// Has the current context's later work follow the last fence, and does not block.
  void follow_fence() const;
  /// Blocks until the work before the last fence is done, whichever context gave it.
  void wait_for_fence();

 private:
  Shape shape_;
  unsigned id_ = 0;
  std::shared_ptr<void> fence_;
};

}  // namespace warplight
