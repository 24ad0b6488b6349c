#include "ui/canvas/canvas.h"

#include <QGestureEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QWheelEvent>
#include <cmath>

#include "ui/canvas/overlay.h"
#include "ui/keys.h"

namespace warplight {
namespace {

/// Four notches of the wheel, at 120 units each, double the zoom.
constexpr double wheel_units_per_doubling = 480;
constexpr double pan_step = 80;
constexpr double reading_zoom = 64;

}  // namespace

Canvas::Canvas(bool has_gl) {
  const SurfaceCalls calls{.paint_over = [this](QWidget& surface) { paint_over(surface); },
                           .on_drawn = [this] { clock_.drawn(now_ms()); },
                           .on_composing = [this] { clock_.composing(now_ms()); },
                           .on_screen =
                               [this] {
                                 if (const auto time = clock_.on_screen(now_ms()))
                                   emit presented(*time);
                               }};
  surface_ = has_gl ? make_gl_surface(scene_, calls) : make_raster_surface(scene_, calls);
  surface_->widget().setParent(this);
  surface_->widget().setAttribute(Qt::WA_TransparentForMouseEvents);
  setAccessibleName("Canvas");
  setMinimumSize(240, 160);
  setCursor(Qt::OpenHandCursor);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  grabGesture(Qt::PinchGesture);
}

void Canvas::paint_over(QWidget& surface) const {
  if (scene_.content().sides.empty()) {
    return QPainter(&surface).drawText(rect(), Qt::AlignCenter, "Preparing the picture…");
  }
  if (tool_ == nullptr && mark_.isEmpty() && !has_overlay(scene_, devicePixelRatioF())) return;
  QPainter painter(&surface);
  if (tool_ != nullptr) tool_->paint(painter, to_canvas());
  if (!mark_.isEmpty()) paint_mark(painter, to_canvas().map(mark_));
  paint_overlay(painter, scene_, probed_);
}

void Canvas::set_mark(const QPolygonF& mark) {
  if (std::exchange(mark_, mark) != mark) redraw();
}

QTransform Canvas::to_canvas() const {
  const QPointF corner = scene_.view.picture_rect().topLeft() / devicePixelRatioF();
  const double zoom = scene_.view.zoom() / devicePixelRatioF();
  return QTransform::fromTranslate(corner.x(), corner.y()).scale(zoom, zoom);
}

std::vector<Reading> Canvas::readings() const {
  std::vector<Reading> all;
  const std::vector<Side>& sides = scene_.content().sides;
  const bool readable = probed_ && surface_->make_current();
  for (const Side& side : sides) {
    Reading& reading = all.emplace_back(Reading{side.label, side.shape.format, {}});
    if (!readable || side.look.stale || side.shape.size != sides.back().shape.size) continue;
    const Image pixel = read_samples(side, {probed_->x(), probed_->y(), 1, 1});
    if (!pixel.empty()) reading.samples = load_pixel(pixel.rows(), 0, 0);
  }
  return all;
}

Image Canvas::samples_in(Rect part) const {
  const std::vector<Side>& sides = scene_.content().sides;
  return !sides.empty() && surface_->make_current() ? read_samples(sides.back(), part) : Image();
}

void Canvas::show_content(CanvasContent content, const Frame* frame) {
  scene_.set_exhibit(std::move(content));
  const Size size = scene_.view.viewport().result;
  if (probed_ && !Rect::of(size).contains(probed_->x(), probed_->y())) probed_.reset();
  redraw();
  if (frame != nullptr) {
    clock_.arrived(frame->edit.made_ms, frame->timeline);
    surface_->draw_ahead();
  }
  emit readings_changed();
}

void Canvas::fit() {
  scene_.view.fit();
  redraw();
}

void Canvas::zoom_to(double zoom) {
  const double share = scene_.is_split(Split::side_by_side) ? 0.25 : 0.5;
  zoom_about(zoom, {share * width(), height() / 2.});
}

void Canvas::zoom_about(double zoom, QPointF anchor) {
  scene_.view.zoom_to(zoom, scene_.in_view(anchor * devicePixelRatioF()));
  redraw();
}

void Canvas::go_to(QPoint pixel) {
  scene_.view.zoom_to(std::max(scene_.view.zoom(), reading_zoom * devicePixelRatioF()), {});
  scene_.view.centre_on(pixel + QPointF(0.5, 0.5));
  probe(pixel);
  redraw();
}

void Canvas::flicker() {
  scene_.shows_first = !scene_.shows_first;
  redraw();
}

void Canvas::set_tool(Tool* tool) {
  tool_ = tool;
  drag_ = Drag::pan;
  setCursor(tool != nullptr ? Qt::CrossCursor : Qt::OpenHandCursor);
  redraw();
}

void Canvas::redraw() {
  scene_.set_canvas(size() * devicePixelRatioF());
  surface_->invalidate();
  emit view_changed(scene_.view.viewport());
}

QPointF Canvas::point_under(QPointF position) const {
  // The middle of the device pixel, which is what that pixel shows.
  return scene_.view.point_under(
      scene_.in_view(position * devicePixelRatioF() + QPointF(0.5, 0.5)));
}

bool Canvas::is_on_wipe(QPointF position) const {
  return scene_.is_split(Split::wipe) &&
         std::abs(position.x() - scene_.wipe * width()) < Tool::reach_on_canvas;
}

double Canvas::reach() const {
  return Tool::reach_on_canvas * devicePixelRatioF() / scene_.view.zoom();
}

void Canvas::probe(QPoint pixel) {
  if (!Rect::of(scene_.view.viewport().result).contains(pixel.x(), pixel.y())) return;
  if (std::exchange(probed_, pixel) == pixel) return;
  if (scene_.view.zoom() > 1) surface_->invalidate();
  emit readings_changed();
}

void Canvas::hover(QPointF position) {
  const QPointF point = point_under(position);
  probe({qFloor(point.x()), qFloor(point.y())});
  if (tool_ != nullptr && tool_->hover(point)) surface_->invalidate();
  setCursor(tool_ != nullptr       ? tool_->cursor_at(point, reach())
            : is_on_wipe(position) ? Qt::SplitHCursor
                                   : Qt::OpenHandCursor);
}

bool Canvas::event(QEvent* event) {
  // A touchpad's pinch comes as the first, and a touch screen's as the second.
  const auto* native = dynamic_cast<QNativeGestureEvent*>(event);
  const auto* gestures = dynamic_cast<QGestureEvent*>(event);
  const auto* pinch = gestures != nullptr
                          ? qobject_cast<QPinchGesture*>(gestures->gesture(Qt::PinchGesture))
                          : nullptr;
  if (native != nullptr && native->gestureType() == Qt::ZoomNativeGesture) {
    zoom_about(scene_.view.zoom() * (1 + native->value()), native->position());
  } else if (pinch != nullptr) {
    zoom_about(scene_.view.zoom() * pinch->scaleFactor(), mapFromGlobal(pinch->centerPoint()));
  } else {
    return QWidget::event(event);
  }
  return true;
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
  redraw();
  surface_->widget().resize(size());
}

void Canvas::wheelEvent(QWheelEvent* event) {
  const double doublings = event->angleDelta().y() / wheel_units_per_doubling;
  zoom_about(scene_.view.zoom() * std::exp2(doublings), event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  const QPoint pixel = probed_.value_or(to_qt(scene_.view.viewport().visible).center());
  const QPoint step = arrow_of(*event);
  if (tool_ != nullptr && tool_->key(*event, pixel)) return redraw();
  if (step.isNull()) return QWidget::keyPressEvent(event);
  if (event->modifiers().testFlag(Qt::ShiftModifier)) {
    probe(pixel + step);
  } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
    scene_.wipe = std::clamp(scene_.wipe + step.x() / 20., 0., 1.);
  } else {
    scene_.view.pan(-step * pan_step * devicePixelRatioF());
  }
  redraw();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  dragged_from_ = event->position();
  drag_ = event->button() != Qt::LeftButton ? Drag::pan
          : tool_ != nullptr                ? Drag::tool
          : is_on_wipe(dragged_from_)       ? Drag::wipe
                                            : Drag::pan;
  if (drag_ != Drag::tool) return;
  tool_->press(point_under(dragged_from_), reach());
  redraw();
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF position = event->position();
  if (event->buttons() == Qt::NoButton) return hover(position);
  const QPointF distance = position - std::exchange(dragged_from_, position);
  if (drag_ == Drag::pan) scene_.view.pan(distance * devicePixelRatioF());
  if (drag_ == Drag::wipe) scene_.wipe = std::clamp(position.x() / width(), 0., 1.);
  if (drag_ == Drag::tool) tool_->drag(point_under(position));
  redraw();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (tool_ != nullptr || is_on_wipe(event->position())) return mousePressEvent(event);
  dragged_from_ = event->position();
  if (scene_.view.zoom() == 1) {
    fit();
  } else {
    zoom_about(1, event->position());
  }
}

}  // namespace warplight
