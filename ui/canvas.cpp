#include "ui/canvas.h"

#include <QMouseEvent>
#include <QWheelEvent>
#include <cmath>

namespace warplight {
namespace {

/// Four notches of the wheel, at 120 units each, double the zoom.
constexpr double wheel_units_per_doubling = 480;

}  // namespace

Canvas::Canvas(bool has_gl) {
  scene_.on_drawn = [this] { clock_.drawn(now_ms()); };
  scene_.on_composing = [this] { clock_.composing(now_ms()); };
  scene_.on_screen = [this] {
    if (const auto time = clock_.on_screen(now_ms())) emit presented(*time);
  };
  surface_ = has_gl ? make_gl_surface(scene_) : make_raster_surface(scene_);
  surface_->setParent(this);
  surface_->setAttribute(Qt::WA_TransparentForMouseEvents);
  setMinimumSize(240, 160);
  setCursor(Qt::OpenHandCursor);
  setFocusPolicy(Qt::ClickFocus);
}

void Canvas::show_frame(const Frame& frame) {
  scene_.picture = frame.picture;
  scene_.detail = frame.detail;
  scene_.view.set_picture(QSize(frame.result.size.width, frame.result.size.height));
  if (!frame.repeats) clock_.arrived(frame.edit.made_ms, frame.timeline);
  redraw();
}

void Canvas::fit() {
  scene_.view.fit();
  redraw();
}

void Canvas::zoom_to(double zoom) { zoom_about(zoom, QRectF(rect()).center()); }

void Canvas::zoom_about(double zoom, QPointF anchor) {
  scene_.view.zoom_to(zoom, anchor * devicePixelRatioF());
  redraw();
}

void Canvas::redraw() {
  scene_.view.set_canvas(size() * devicePixelRatioF());
  surface_->update();
  emit view_changed(scene_.view.viewport());
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
  redraw();
  surface_->resize(size());
}

void Canvas::wheelEvent(QWheelEvent* event) {
  const double doublings = event->angleDelta().y() / wheel_units_per_doubling;
  zoom_about(scene_.view.zoom() * std::exp2(doublings), event->position());
}

void Canvas::mousePressEvent(QMouseEvent* event) { dragged_from_ = event->position(); }

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF distance = event->position() - std::exchange(dragged_from_, event->position());
  scene_.view.pan(distance * devicePixelRatioF());
  redraw();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
  dragged_from_ = event->position();
  if (scene_.view.zoom() == 1) {
    fit();
  } else {
    zoom_about(1, event->position());
  }
}

}  // namespace warplight
