#pragma once

#include <QWidget>

#include "ui/canvas_surface.h"
#include "ui/frame_time.h"

namespace warplight {

/// Shows the newest frame, and turns the mouse into zoom and pan.
class Canvas : public QWidget {
  Q_OBJECT

 public:
  explicit Canvas(bool has_gl);

  [[nodiscard]] const Scene& scene() const { return scene_; }

  void show_frame(const Frame& frame);
  void fit();
  /// About the middle of the canvas.
  void zoom_to(double zoom);
  void zoom_by(double factor) { zoom_to(scene_.view.zoom() * factor); }

 signals:
  void view_changed(const warplight::Viewport& viewport);
  void presented(const warplight::FrameTime& time);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  void zoom_about(double zoom, QPointF anchor);
  void redraw();

  Scene scene_;
  QWidget* surface_ = nullptr;
  FrameClock clock_;
  QPointF dragged_from_;
};

}  // namespace warplight
