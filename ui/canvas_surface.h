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
  std::function<void()> on_screen;  ///< Called when a paint has reached the screen.
};

QWidget* make_gl_surface(const Scene& scene);
/// For where there is no OpenGL.
QWidget* make_raster_surface(const Scene& scene);

}  // namespace warplight
