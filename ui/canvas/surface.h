#pragma once

#include <QWidget>
#include <functional>

#include "ui/canvas/scene.h"

namespace warplight {

/// What a surface calls as it paints.
struct SurfaceCalls {
  /// The scene has been drawn on this widget, whose context is current.
  std::function<void(QWidget&)> paint_over;
  /// A paint has been drawn, the window starts to compose, and it has reached the screen.
  std::function<void()> on_drawn;
  std::function<void()> on_composing;
  std::function<void()> on_screen;
};

/// Draws a scene, which outlives its last paint.
class Surface {
 public:
  virtual QWidget& widget() = 0;
  /// Makes its textures readable, and returns whether they are.
  virtual bool make_current() { return true; }
  /// Does now what `draw_ahead` would have to do first.
  virtual void get_ready() {}
  /// The scene has changed.
  virtual void invalidate() { widget().update(); }
  /// Draws the scene now, and not in its turn among the window's other widgets. Its overlay waits.
  virtual void draw_ahead() {}

 protected:
  ~Surface() = default;
};

// Each belongs to its widget's parent.
Surface* make_gl_surface(const Scene& scene, const SurfaceCalls& calls);
/// For where there is no OpenGL.
Surface* make_raster_surface(const Scene& scene, const SurfaceCalls& calls);

}  // namespace warplight
