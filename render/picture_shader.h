#pragma once

#include <QColor>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QRectF>

namespace warplight {

class Texture;

/// What lies around the picture, and under its alpha.
struct Backdrop {
  static constexpr QColor surround{22, 22, 22};
  static constexpr QColor dark_square{102, 102, 102};
  static constexpr QColor light_square{153, 153, 153};
  static constexpr int square_side = 12;
};

/// Draws a texture on the canvas. It belongs to the context that was current when it was made.
class PictureShader {
 public:
  PictureShader();

  /// Draws the surround. The canvas is `canvas_height` device pixels high, and the checkerboard
  /// starts at `corner`.
  void begin(int canvas_height, QPointF corner);
  /// `place` is in device pixels from the canvas's top left.
  void draw(Texture& texture, const QRectF& place);

 private:
  QOpenGLShaderProgram program_;
  QOpenGLVertexArrayObject vertices_;  ///< Empty, but the core profile draws nothing without one.
};

}  // namespace warplight
