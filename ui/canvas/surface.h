#pragma once

#include <functional>

#include "ui/canvas/scene.h"

class QWidget;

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

/// The widget that draws a scene, which outlives its last paint.
struct Surface {
  QWidget* widget = nullptr;
  /// Makes its textures readable, and returns whether they are.
  std::function<bool()> make_current;
};

Surface make_gl_surface(const Scene& scene, const SurfaceCalls& calls);
/// For where there is no OpenGL.
Surface make_raster_surface(const Scene& scene, const SurfaceCalls& calls);

}  // namespace warplight
