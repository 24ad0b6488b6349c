#pragma once

#include <functional>

#include "render/frame.h"
#include "render/view.h"

class QWidget;

namespace warplight {

/// What a surface draws. The canvas owns it, and it outlives the surface's last paint.
struct Scene {
  Picture picture;
  std::optional<Detail> detail;
  View view;
  /// A paint has been drawn, the window starts to compose, and it has reached the screen.
  std::function<void()> on_drawn;
  std::function<void()> on_composing;
  std::function<void()> on_screen;
};

QWidget* make_gl_surface(const Scene& scene);
/// For where there is no OpenGL.
QWidget* make_raster_surface(const Scene& scene);

}  // namespace warplight
