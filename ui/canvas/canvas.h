#pragma once

#include <QWidget>

#include "ui/canvas/frame_time.h"
#include "ui/canvas/surface.h"
#include "ui/canvas/tool.h"

namespace warplight {

/// One side's samples at the probed pixel.
struct Reading {
  QString label;
  Format format;
  std::optional<Pixel> samples;  ///< Nothing where the side is stale, reduced or of another size.
};

/// Shows its content, and turns the mouse and the keys into zoom, pan, wipe and probe.
class Canvas : public QWidget {
  Q_OBJECT

 public:
  explicit Canvas(bool has_gl);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] std::optional<QPoint> probed() const { return probed_; }
  /// Of the probed pixel, from the data and not from the screen.
  [[nodiscard]] std::vector<Reading> readings() const;
  /// Of the last side, as `read_samples` gives them.
  [[nodiscard]] Image samples_in(Rect part) const;
  /// From the picture's pixels to this widget's own units.
  [[nodiscard]] QTransform to_canvas() const;

  /// Uses the wait for a frame to prepare for drawing it.
  void expect_frame() { surface_->get_ready(); }
  /// The times of a `frame` that it brings are reported once it is on screen.
  void show_content(CanvasContent content, const Frame* frame = nullptr);
  void fit();
  /// About the middle of the canvas.
  void zoom_to(double zoom);
  void zoom_by(double factor) { zoom_to(scene_.view.zoom() * factor); }
  /// Probes a pixel, and brings it near enough to read its values.
  void go_to(QPoint pixel);
  void flicker();
  /// Null for none. It must outlive its use.
  void set_tool(Tool* tool);
  /// Outlines a part of the picture, given in its pixels. Empty for none.
  void set_mark(const QPolygonF& mark);
  [[nodiscard]] const QPolygonF& mark() const { return mark_; }
  void redraw();

 signals:
  void view_changed(const warplight::Viewport& viewport);
  void presented(const warplight::FrameTime& time);
  void readings_changed();

 protected:
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  enum class Drag { pan, wipe, tool };

  void paint_over(QWidget& surface) const;
  void zoom_about(double zoom, QPointF anchor);
  void hover(QPointF position);
  void probe(QPoint pixel);
  [[nodiscard]] QPointF point_under(QPointF position) const;
  [[nodiscard]] bool is_on_wipe(QPointF position) const;
  [[nodiscard]] double reach() const;

  Scene scene_;
  Surface* surface_ = nullptr;
  FrameClock clock_;
  Tool* tool_ = nullptr;
  QPolygonF mark_;
  Drag drag_ = Drag::pan;
  QPointF dragged_from_;
  std::optional<QPoint> probed_;
};

}  // namespace warplight
