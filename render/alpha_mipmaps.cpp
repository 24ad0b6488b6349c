#include "render/alpha_mipmaps.h"

#include <QOpenGLExtraFunctions>

#include "render/gl_context.h"

namespace warplight {

AlphaMipmaps::AlphaMipmaps() {
  program_.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/picture.vert");
  program_.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/halve.frag");
  vertices_.create();
}

void AlphaMipmaps::make(const Texture& texture) {
  const auto sample_levels = [](int first, int last) {
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, first);
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, last);
  };
  const QOpenGLVertexArrayObject::Binder bound(&vertices_);
  program_.bind();
  GLuint frame = 0;
  gl().glGenFramebuffers(1, &frame);
  gl().glBindFramebuffer(GL_FRAMEBUFFER, frame);
  gl().glBindTexture(GL_TEXTURE_2D, texture.id());
  int level = 0;
  for (Size finer = texture.shape().size; finer.area() > 1; ++level) {
    const Size size{std::max(finer.width / 2, 1), std::max(finer.height / 2, 1)};
    // A level may be drawn into only while the sampler cannot reach it.
    sample_levels(level, level);
    gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.id(),
                                level + 1);
    gl().glViewport(0, 0, size.width, size.height);
    program_.setUniformValue(
        "scale", QPointF(1. * finer.width / size.width, 1. * finer.height / size.height));
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
    finer = size;
  }
  sample_levels(0, level);
  gl().glBindTexture(GL_TEXTURE_2D, 0);
  gl().glDeleteFramebuffers(1, &frame);
  program_.release();
}

}  // namespace warplight
