#include "render/picture_shader.h"

#include <QOpenGLExtraFunctions>

#include "render/gl_context.h"
#include "render/texture.h"

namespace warplight {

PictureShader::PictureShader() {
  program_.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/picture.vert");
  program_.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/picture.frag");
  program_.bind();
  program_.setUniformValue("dark_square", Backdrop::dark_square);
  program_.setUniformValue("light_square", Backdrop::light_square);
  program_.setUniformValue("square_side", Backdrop::square_side);
  vertices_.create();
}

void PictureShader::begin(int canvas_height, QPointF corner) {
  const QColor surround = Backdrop::surround;
  gl().glClearColor(surround.redF(), surround.greenF(), surround.blueF(), 1);
  gl().glClear(GL_COLOR_BUFFER_BIT);
  program_.bind();
  program_.setUniformValue("canvas_height", static_cast<float>(canvas_height));
  program_.setUniformValue("board_origin", corner);
}

void PictureShader::draw(Texture& texture, const QRectF& place) {
  const Format format = texture.shape().format;
  program_.setUniformValue("origin", place.topLeft());
  program_.setUniformValue("extent", place.size().expandedTo({1, 1}));
  program_.setUniformValue("is_gray", static_cast<int>(format.channels() == 1));
  program_.setUniformValue("has_alpha", static_cast<int>(format.alpha));
  const QOpenGLVertexArrayObject::Binder bound(&vertices_);
  gl().glActiveTexture(GL_TEXTURE0);
  gl().glBindTexture(GL_TEXTURE_2D, texture.id());
  gl().glDrawArrays(GL_TRIANGLES, 0, 3);
  gl().glBindTexture(GL_TEXTURE_2D, 0);
  texture.set_fence();
}

}  // namespace warplight
