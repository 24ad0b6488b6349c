#pragma once

#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>

#include "render/texture.h"

namespace warplight {

/// Makes mipmaps in which the colour of clear pixels does not show, as it would in OpenGL's own.
/// It belongs to the context that was current when it was made, which draws nothing else.
class AlphaMipmaps {
 public:
  AlphaMipmaps();

  void make(const Texture& texture);

 private:
  QOpenGLShaderProgram program_;
  QOpenGLVertexArrayObject vertices_;
};

}  // namespace warplight
