#pragma once

#include <QPointF>
#include <QRectF>
#include <QSizeF>

#include "render/frame.h"

namespace warplight {

/// Where the picture lies on the canvas. Lengths are in device pixels, so a zoom of 1 is true 100%.
class View {
 public:
  [[nodiscard]] double zoom() const { return zoom_; }
  /// Its corner is on a whole pixel, which keeps 100% sharp.
  [[nodiscard]] QRectF picture_rect() const {
    return {QPointF(std::round(origin_.x()), std::round(origin_.y())), picture_ * zoom_};
  }
  /// Where a part of the picture lies on the canvas.
  [[nodiscard]] QRectF place_of(const QRectF& part) const {
    return {picture_rect().topLeft() + part.topLeft() * zoom_, part.size() * zoom_};
  }
  /// Where a point of the canvas lies in the picture.
  [[nodiscard]] QPointF point_under(QPointF place) const {
    return (place - picture_rect().topLeft()) / zoom_;
  }
  [[nodiscard]] Viewport viewport() const;

  /// A picture of another size is fitted anew.
  void set_picture(QSizeF size);
  void set_canvas(QSizeF size);

  /// Shows it all, never enlarged, and keeps doing so as the canvas changes.
  void fit();
  /// The part of the picture under `anchor` stays there.
  void zoom_to(double zoom, QPointF anchor);
  void pan(QPointF distance);
  /// As nearly as the picture's edges allow.
  void centre_on(QPointF point);

 private:
  [[nodiscard]] double fitting_zoom() const;
  void settle();

  QSizeF picture_{1, 1};
  QSizeF canvas_{1, 1};
  QPointF origin_;
  double zoom_ = 1;
  bool fitted_ = true;
};

}  // namespace warplight
