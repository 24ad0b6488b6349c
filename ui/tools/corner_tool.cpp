#include "ui/tools/corner_tool.h"

#include <QLabel>
#include <QPainter>

#include "core/ops/warps/homography.h"
#include "ui/keys.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// A step's corners count from the centre of the first pixel.
constexpr QPointF to_centre{0.5, 0.5};

}  // namespace

CornerTool::CornerTool(Document& document, Canvas& canvas) : ToolBar(document, canvas) {
  hint_->setText(
      "Drag each handle to a corner of what should be a rectangle. Space picks the next, and the "
      "arrow keys move it.");
  add_button("Cancel", [this] { set_active(false); });
  add_button("Apply", [this] { finish(); });
}

std::optional<Chain> CornerTool::begin() {
  corners_.reset();
  held_ = 0;
  return chain_.emplace(document_.chain()).before();
}

void CornerTool::show_frame(const Frame& frame) {
  if (corners_ || !chain_) return;
  corners_ = chain_->corners(frame.result.size);
  canvas_.fit();
}

void CornerTool::finish() {
  if (is_active() && chain_ && corners_ && is_convex(*corners_))
    document_.set_chain(chain_->with_corners(*corners_), "Place the corners");
  set_active(false);
}

QPolygonF CornerTool::outline() const {
  QPolygonF points;
  for (int i = 0; corners_ && i < corners_->rows(); ++i)
    points.append(QPointF(corners_->at(0, i), corners_->at(1, i)) + to_centre);
  return points;
}

Qt::CursorShape CornerTool::cursor_at(QPointF point, double reach) const {
  const auto is_near = [&](QPointF corner) { return QLineF(corner, point).length() < reach; };
  return !corners_                                 ? Qt::BusyCursor
         : std::ranges::any_of(outline(), is_near) ? Qt::SizeAllCursor
                                                   : Qt::CrossCursor;
}

/// A press beside the handles brings the nearest one there.
void CornerTool::press(QPointF point, double reach) {
  const QPolygonF points = outline();
  if (points.isEmpty()) return;
  const auto distance = [&](QPointF corner) { return QLineF(corner, point).length(); };
  const auto nearest = std::ranges::min_element(points, {}, distance);
  held_ = static_cast<int>(nearest - points.begin());
  grip_ = distance(*nearest) < reach ? *nearest - point : QPointF();
  drag(point);
}

void CornerTool::drag(QPointF point) { move_held(point + grip_); }

void CornerTool::move_held(QPointF to) {
  constexpr double furthest = 1e6;
  if (!corners_) return;
  const auto in_tenths = [=](double place) {
    return std::round(10 * std::clamp(place, -furthest, +furthest)) / 10 + 0;
  };
  Grid moved = *corners_;
  moved.cells.at(std::size_t{2} * held_) = in_tenths((to - to_centre).x());
  moved.cells.at(std::size_t{2} * held_ + 1) = in_tenths((to - to_centre).y());
  if (is_convex(moved)) corners_ = moved;
  canvas_.redraw();
}

bool CornerTool::key(const QKeyEvent& event, QPoint /*probed*/) {
  const auto along = [&](Qt::Key back, Qt::Key on) {
    return event.key() == on ? 1. : event.key() == back ? -1. : 0.;
  };
  const QPointF step =
      QPointF(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down)) *
      (event.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1);
  if (is_enter(event)) {
    finish();
  } else if (event.key() == Qt::Key_Space) {
    held_ = (held_ + 1) % 4;
    canvas_.redraw();
  } else if (!step.isNull()) {
    move_held(outline().value(held_) + step);
  } else {
    return false;
  }
  return true;
}

void CornerTool::paint(QPainter& painter, const QTransform& to_canvas) const {
  const QPolygonF points = to_canvas.map(outline());
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  // Dark under light, so that it shows on any picture.
  for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), 3), QPen(Qt::white, 1)}) {
    painter.setPen(pen);
    painter.drawPolygon(points);
  }
  painter.setPen(Qt::black);
  for (int i = 0; i < points.size(); ++i) {
    painter.setBrush(i == held_ ? warning_colour : Qt::white);
    painter.drawEllipse(points[i], 6, 6);
  }
  painter.restore();
}

}  // namespace warplight
