#include "render/picture_shader.h"

#include <QOpenGLExtraFunctions>
#include <QVector3D>

#include "render/gl_context.h"

namespace warplight {

PictureShader::PictureShader() {
  program_.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/picture.vert");
  program_.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/picture.frag");
  program_.bind();
  program_.setUniformValue("dark_square", Backdrop::dark_square);
  program_.setUniformValue("light_square", Backdrop::light_square);
  program_.setUniformValue("square_side", Backdrop::square_side);
  program_.setUniformValue("table", 1);
  set_colours("mark_colours", {Look::mark_colours.begin(), Look::mark_colours.end()});
  vertices_.create();
}

void PictureShader::set_colours(const char* name, const std::vector<Pixel>& colours) {
  std::vector<QVector3D> values;
  for (const Pixel& colour : colours)
    values.push_back(QVector3D(colour.r, colour.g, colour.b) / 255);
  program_.setUniformValueArray(name, values.data(), static_cast<int>(values.size()));
}

void PictureShader::begin(int canvas_height) {
  canvas_height_ = canvas_height;
  const QColor surround = Backdrop::surround;
  gl().glDisable(GL_BLEND);
  gl().glClearColor(surround.redF(), surround.greenF(), surround.blueF(), 1);
  gl().glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  gl().glEnable(GL_SCISSOR_TEST);
  program_.bind();
  program_.setUniformValue("canvas_height", static_cast<float>(canvas_height));
}

void PictureShader::begin_pane(const QRect& clip, QPointF corner, const Look& look) {
  gl().glScissor(clip.x(), canvas_height_ - clip.y() - clip.height(), clip.width(), clip.height());
  program_.setUniformValue("board_origin", corner);
  program_.setUniformValue("marks", static_cast<int>(look.marks));
  program_.setUniformValue("brightness", look.stale ? Look::stale_brightness : 1);
  program_.setUniformValue("is_heat", static_cast<int>(look.heat.has_value()));
  use_table(look.colours);
  if (!look.heat) return;
  const HeatScale& heat = *look.heat;
  program_.setUniformValue("heat_channel", heat.channel);
  program_.setUniformValue("heat_top", heat.top());
  std::vector<Pixel> ramps;
  for (const float sign : {1.F, -1.F}) {
    ramps.insert(ramps.end(), heat.ramp_for(sign).begin(), heat.ramp_for(sign).end());
  }
  set_colours("ramps", ramps);
}

void PictureShader::use_table(const std::shared_ptr<const DisplayTable>& colours) {
  const bool has_table = colours && !colours->points.empty();
  program_.setUniformValue("has_table", static_cast<int>(has_table));
  if (!has_table) return;
  if (std::exchange(colours_, colours) != colours) {
    table_.emplace(colours->points.shape()).upload(colours->points);
  }
  gl().glActiveTexture(GL_TEXTURE1);
  gl().glBindTexture(GL_TEXTURE_2D, table_->id());
  gl().glActiveTexture(GL_TEXTURE0);
}

void PictureShader::draw(Texture& texture, const QRectF& place) {
  const Format format = texture.shape().format;
  program_.bind();
  program_.setUniformValue("origin", place.topLeft());
  program_.setUniformValue("extent", place.size().expandedTo({1, 1}));
  program_.setUniformValue("is_gray", static_cast<int>(format.channels() == 1));
  program_.setUniformValue("has_alpha", static_cast<int>(format.alpha));
  const QOpenGLVertexArrayObject::Binder bound(&vertices_);
  texture.follow_fence();
  gl().glBindTexture(GL_TEXTURE_2D, texture.id());
  gl().glDrawArrays(GL_TRIANGLES, 0, 3);
  gl().glBindTexture(GL_TEXTURE_2D, 0);
  texture.set_fence();
}

void PictureShader::end() {
  gl().glDisable(GL_SCISSOR_TEST);
  program_.release();
}

}  // namespace warplight
