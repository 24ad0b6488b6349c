#pragma once

#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QRectF>

#include "render/look.h"
#include "render/texture.h"

namespace warplight {

/// Draws textures on the canvas. It belongs to the context that was current when it was made.
class PictureShader {
 public:
  PictureShader();

  /// Draws the surround, on a canvas that is `canvas_height` device pixels high.
  void begin(int canvas_height);
  /// What follows is drawn only within `clip`, over a checkerboard that starts at `corner`.
  void begin_pane(const QRect& clip, QPointF corner, const Look& look);
  /// `place` is in device pixels from the canvas's top left.
  void draw(Texture& texture, const QRectF& place);
  /// Leaves the context as a QPainter expects it.
  void end();

 private:
  void use_table(const std::shared_ptr<const DisplayTable>& colours);
  void set_colours(const char* name, const std::vector<Pixel>& colours);

  QOpenGLShaderProgram program_;
  QOpenGLVertexArrayObject vertices_;  ///< Empty, but the core profile draws nothing without one.
  int canvas_height_ = 0;
  std::shared_ptr<const DisplayTable> colours_;
  std::optional<Texture> table_;
};

}  // namespace warplight
