#pragma once

#include <QRectF>

namespace warplight {

/// A crop of a picture that has been turned about its centre. It never takes in the empty corners.
class CropBox {
 public:
  CropBox(QSize picture, double degrees, const QRectF& rect);

  [[nodiscard]] QSize picture() const { return picture_; }
  [[nodiscard]] double degrees() const { return degrees_; }
  [[nodiscard]] const QRectF& rect() const { return rect_; }
  /// In whole pixels.
  [[nodiscard]] QRect pixels() const;

  /// The box shrinks as far as it must, and grows back if the turn is undone.
  void turn_to(double degrees);
  /// Width over height, or 0 for any. The box becomes the largest of that shape.
  void set_aspect(double aspect);
  /// Each goes as far towards `to` as the picture allows.
  void move(QPointF to_centre);
  /// `sides` is -1, 0 or 1 for left, neither or right, and likewise for top and bottom.
  void pull(QPoint sides, QPointF to);

 private:
  [[nodiscard]] bool is_inside(const QRectF& rect) const;
  [[nodiscard]] QRectF furthest(const QRectF& from, const QRectF& to) const;
  [[nodiscard]] QPointF centre() const { return QRectF({}, picture_).center(); }

  QSize picture_;
  double degrees_ = 0;
  double aspect_ = 0;
  QRectF wanted_;
  QRectF rect_;
};

}  // namespace warplight
