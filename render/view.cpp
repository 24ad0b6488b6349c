#include "render/view.h"

#include <algorithm>

namespace warplight {
namespace {

constexpr double most_zoom = 256;
constexpr double fitted_share = 0.97;  ///< Leaves a margin, so that the picture's edges show.

/// A picture shorter than the canvas is centred, and a longer one covers it.
double settled(double origin, double picture, double canvas) {
  return picture <= canvas ? (canvas - picture) / 2 : std::clamp(origin, canvas - picture, 0.);
}

}  // namespace

Viewport View::viewport() const {
  const QRect seen = QRectF(-picture_rect().topLeft() / zoom_, canvas_ / zoom_)
                         .intersected({{}, picture_})
                         .toAlignedRect();
  const Size size{qRound(picture_.width()), qRound(picture_.height())};
  return {size, from_qt(seen).clamped(Rect::of(size)), zoom_};
}

void View::set_picture(QSizeF size) {
  if (size == picture_) return;
  picture_ = size;
  fit();
}

void View::set_canvas(QSizeF size) {
  size = size.expandedTo({1, 1});
  origin_ += QPointF(size.width() - canvas_.width(), size.height() - canvas_.height()) / 2;
  canvas_ = size;
  settle();
}

void View::fit() {
  fitted_ = true;
  settle();
}

void View::zoom_to(double zoom, QPointF anchor) {
  zoom = std::clamp(zoom, fitting_zoom() / 4, most_zoom);
  origin_ = anchor + (origin_ - anchor) * (zoom / zoom_);
  zoom_ = zoom;
  fitted_ = false;
  settle();
}

void View::pan(QPointF distance) {
  origin_ += distance;
  settle();
}

void View::centre_on(QPointF point) {
  origin_ = QRectF({}, canvas_).center() - point * zoom_;
  settle();
}

double View::fitting_zoom() const {
  return std::min({1., fitted_share * canvas_.width() / picture_.width(),
                   fitted_share * canvas_.height() / picture_.height()});
}

void View::settle() {
  if (fitted_) zoom_ = fitting_zoom();
  origin_ = {settled(origin_.x(), picture_.width() * zoom_, canvas_.width()),
             settled(origin_.y(), picture_.height() * zoom_, canvas_.height())};
}

}  // namespace warplight
