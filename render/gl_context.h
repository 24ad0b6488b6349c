#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace warplight {

/// An OpenGL context with no window, which shares its textures with every other. It is made and
/// destroyed on the window's thread, and may be lent to another in between.
class GlContext {
 public:
  /// The Error says why there is no OpenGL 3.3.
  GlContext();

  void make_current();
  /// Called on the thread that has it. After a move to null, any thread may take it for itself.
  void move_to(QThread* thread);

 private:
  QOffscreenSurface surface_;
  QOpenGLContext context_;
};

/// The functions of the calling thread's current context.
inline QOpenGLExtraFunctions& gl() { return *QOpenGLContext::currentContext()->extraFunctions(); }

}  // namespace warplight
