#include "ui/tools/crop_box.h"

#include <QTransform>
#include <algorithm>

namespace warplight {

CropBox::CropBox(QSize picture, double degrees, const QRectF& rect)
    : picture_(picture), wanted_(rect) {
  turn_to(degrees);
}

QRect CropBox::pixels() const {
  // An aspect ratio needs the size rounded, and a free box its edges.
  const QSize size = (aspect_ != 0 ? rect_.size().toSize()
                                   : QSize(qRound(rect_.right()) - qRound(rect_.left()),
                                           qRound(rect_.bottom()) - qRound(rect_.top())))
                         .expandedTo({1, 1})
                         .boundedTo(picture_);
  return {QPoint(std::min(qRound(rect_.left()), picture_.width() - size.width()),
                 std::min(qRound(rect_.top()), picture_.height() - size.height())),
          size};
}

bool CropBox::is_inside(const QRectF& rect) const {
  // Interpolation darkens the outermost pixels of a turned picture, and rounding moves the box.
  const double fringe =
      degrees_ == 0 ? -1e-6 : std::min(3., std::min(picture_.width(), picture_.height()) / 4.);
  const QRectF bounds = QRectF({}, picture_).adjusted(fringe, fringe, -fringe, -fringe);
  const QTransform back = QTransform::fromTranslate(centre().x(), centre().y())
                              .rotate(-degrees_)
                              .translate(-centre().x(), -centre().y());
  return std::ranges::all_of(
      std::array{rect.topLeft(), rect.topRight(), rect.bottomLeft(), rect.bottomRight()},
      [&](QPointF corner) { return bounds.contains(corner) && bounds.contains(back.map(corner)); });
}

QRectF CropBox::furthest(const QRectF& from, const QRectF& to) const {
  QRectF good = from;
  QRectF bad = to;
  for (int halving = 0; halving < 40; ++halving) {
    const QRectF middle((good.topLeft() + bad.topLeft()) / 2, (good.size() + bad.size()) / 2);
    (is_inside(middle) ? good : bad) = middle;
  }
  return good;
}

void CropBox::turn_to(double degrees) {
  degrees_ = degrees;
  rect_ = furthest({centre(), QSizeF(0, 0)}, wanted_);
}

void CropBox::set_aspect(double aspect) {
  aspect_ = aspect;
  if (aspect == 0) return;
  wanted_.setSize(QSizeF(aspect, 1).scaled(picture_, Qt::KeepAspectRatio));
  wanted_.moveCenter(centre());
  turn_to(degrees_);
}

void CropBox::move(QPointF to_centre) {
  // One axis at a time, so that it slides along an edge.
  const QPointF distance = to_centre - rect_.center();
  rect_ = furthest(rect_, rect_.translated(distance.x(), 0));
  wanted_ = rect_ = furthest(rect_, rect_.translated(0, distance.y()));
}

void CropBox::pull(QPoint sides, QPointF to) {
  const QPointF reach(sides.x() * rect_.width() / 2, sides.y() * rect_.height() / 2);
  const QPointF anchor = rect_.center() - reach;
  const auto length = [](int side, double from_anchor, double now) {
    return side == 0 ? now : std::max(side * from_anchor, 1.);
  };
  const double width = length(sides.x(), to.x() - anchor.x(), rect_.width());
  const double height = length(sides.y(), to.y() - anchor.y(), rect_.height());
  const auto resize = [&](double across, double down) {
    QRectF next(0, 0, across, down);
    next.moveCenter(anchor + QPointF(sides.x() * across / 2, sides.y() * down / 2));
    wanted_ = rect_ = furthest(rect_, next);
  };
  if (aspect_ == 0) {
    resize(width, rect_.height());
    return resize(rect_.width(), height);
  }
  const double across = std::max(sides.x() == 0 ? 0 : width, sides.y() == 0 ? 0 : height * aspect_);
  resize(across, across / aspect_);
}

}  // namespace warplight
