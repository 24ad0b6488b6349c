#include "ui/tools/crop_tool.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineF>
#include <QPainter>

#include "ui/keys.h"

namespace warplight {
namespace {

constexpr double original_aspect = -1;
constexpr double most_degrees = 45;

/// Inside the box, because a box that holds the whole picture leaves no room round it.
QPointF turning_handle(const QRectF& rect, double reach) {
  return {rect.right() - std::min(4 * reach, rect.width() / 4), rect.center().y()};
}

}  // namespace

CropTool::CropTool(Document& document, Canvas& canvas)
    : ToolBar(document, canvas), aspect_(new QComboBox), angle_(new QDoubleSpinBox) {
  hint_->setText("Drag the handles to crop, and the round one to straighten.");
  aspect_->setAccessibleName("Aspect ratio");
  aspect_->addItem("Free", 0.);
  aspect_->addItem("Original", original_aspect);
  for (const QSizeF shape :
       {QSizeF(1, 1), {3, 2}, {4, 3}, {16, 9}, {2, 3}, {3, 4}, {4, 5}, {9, 16}}) {
    aspect_->addItem(QString("%1:%2").arg(shape.width()).arg(shape.height()),
                     shape.width() / shape.height());
  }
  angle_->setAccessibleName("Angle");
  angle_->setRange(-most_degrees, most_degrees);
  angle_->setSingleStep(0.1);
  angle_->setSuffix("°");
  angle_->setKeyboardTracking(false);
  row_->addWidget(aspect_);
  row_->addWidget(angle_);
  add_button("Reset", [this] {
    aspect_->setCurrentIndex(0);
    angle_->setValue(0);
    if (box_) box_.emplace(QSize(box_->picture()), 0, QRectF({}, box_->picture()));
    canvas_.redraw();
  });
  add_button("Cancel", [this] { set_active(false); });
  add_button("Apply", [this] { finish(); });
  connect(aspect_, &QComboBox::activated, this, &CropTool::use_aspect);
  connect(angle_, &QDoubleSpinBox::valueChanged, this, &CropTool::turn_to);
}

std::optional<Chain> CropTool::begin() {
  chain_ = FramedChain(document_.chain());
  box_.reset();
  aspect_->setCurrentIndex(0);
  const QSignalBlocker quiet(angle_);
  angle_->setValue(chain_.framing.degrees);
  return chain_.uncropped();
}

void CropTool::show_frame(const Frame& frame) {
  if (box_) return;
  const Size size = frame.result.size;
  Rect crop = chain_.framing.crop.value_or(Rect{});
  if (crop.width == 0) crop.width = size.width;
  if (crop.height == 0) crop.height = size.height;
  box_.emplace(to_qt(size), chain_.framing.degrees, to_qt(crop.clamped(Rect::of(size))));
  canvas_.fit();
}

void CropTool::turn_to(double degrees) {
  chain_.framing.degrees = degrees;
  if (box_) box_->turn_to(degrees);
  document_.set_preview(chain_.uncropped());
}

void CropTool::use_aspect() {
  if (!box_) return;
  const double aspect = aspect_->currentData().toDouble();
  const QSizeF picture = box_->picture();
  box_->set_aspect(aspect == original_aspect ? picture.width() / picture.height() : aspect);
  canvas_.setFocus();
  canvas_.redraw();
}

void CropTool::finish() {
  if (is_active() && box_) {
    const bool keeps_all = box_->pixels().size() == box_->picture();
    chain_.framing.crop = keeps_all ? std::nullopt : std::optional(from_qt(box_->pixels()));
    document_.set_chain(chain_.whole(), "Crop and straighten");
  }
  set_active(false);
}

QPoint CropTool::sides_near(QPointF point, double reach) const {
  const QRectF rect = box_->rect();
  if (!rect.adjusted(-reach, -reach, reach, reach).contains(point)) return {};
  const auto side = [reach](double at, double low, double high) {
    return std::min(at - low, high - at) > reach ? 0 : at - low < high - at ? -1 : 1;
  };
  return {side(point.x(), rect.left(), rect.right()), side(point.y(), rect.top(), rect.bottom())};
}

Qt::CursorShape CropTool::cursor_at(QPointF point, double reach) const {
  if (!box_) return Qt::BusyCursor;
  const QPoint sides = sides_near(point, reach);
  if (sides.isNull()) return turns_at(point, reach) ? Qt::CrossCursor : Qt::SizeAllCursor;
  if (sides.x() * sides.y() == 0) return sides.x() == 0 ? Qt::SizeVerCursor : Qt::SizeHorCursor;
  return sides.x() == sides.y() ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

bool CropTool::turns_at(QPointF point, double reach) const {
  return !box_->rect().contains(point) ||
         QLineF(point, turning_handle(box_->rect(), reach)).length() < reach;
}

double CropTool::bearing_of(QPointF point) const {
  return -QLineF(QRectF({}, box_->picture()).center(), point).angle();
}

void CropTool::press(QPointF point, double reach) {
  if (!box_) return;
  sides_ = sides_near(point, reach);
  grip_ = !sides_.isNull() ? Grip::sides : turns_at(point, reach) ? Grip::turn : Grip::inside;
  held_ = point - box_->rect().center();
  held_degrees_ = box_->degrees() - bearing_of(point);
}

void CropTool::drag(QPointF point) {
  if (!box_) return;
  if (grip_ == Grip::sides) box_->pull(sides_, point);
  if (grip_ == Grip::inside) box_->move(point - held_);
  if (grip_ == Grip::turn) angle_->setValue(std::remainder(held_degrees_ + bearing_of(point), 360));
}

bool CropTool::key(const QKeyEvent& event, QPoint /*probed*/) {
  if (is_enter(event)) {
    finish();
    return true;
  }
  if (!box_ || arrow_of(event).isNull()) return false;
  const QPointF step = QPointF(arrow_of(event)) * std::max(1., 8 / canvas_.to_canvas().m11());
  if (event.modifiers().testFlag(Qt::ShiftModifier)) {
    box_->pull({step.x() == 0 ? 0 : 1, step.y() == 0 ? 0 : 1}, box_->rect().bottomRight() + step);
  } else {
    box_->move(box_->rect().center() + step);
  }
  return true;
}

void CropTool::paint(QPainter& painter, const QTransform& to_canvas) const {
  if (!box_) return;
  const QRect rect = to_canvas.mapRect(box_->rect()).toRect();
  for (const QRect& outside : QRegion(canvas_.rect()) - rect) {
    painter.fillRect(outside, QColor(0, 0, 0, 150));
  }
  for (int third = 0; third <= 3; ++third) {
    const QColor colour(255, 255, 255, third % 3 == 0 ? 255 : 110);
    painter.fillRect(rect.x() + rect.width() * third / 3, rect.y(), 1, rect.height(), colour);
    painter.fillRect(rect.x(), rect.y() + rect.height() * third / 3, rect.width(), 1, colour);
  }
  painter.setPen(Qt::black);
  painter.setBrush(Qt::white);
  for (int handle = 0; handle < 9; ++handle) {
    const QPoint place =
        rect.topLeft() + QPoint(rect.width() * (handle % 3) / 2, rect.height() * (handle / 3) / 2);
    if (handle != 4) painter.drawRect(QRect(place - QPoint(4, 4), QSize(8, 8)));
  }
  painter.drawEllipse(turning_handle(rect, Tool::reach_on_canvas), 7, 7);
  painter.setBrush(Qt::NoBrush);
  const QString size = QString(" %1×%2 ").arg(box_->pixels().width()).arg(box_->pixels().height());
  const QRect plate(rect.topLeft() + QPoint(10, 10), painter.fontMetrics().size(0, size));
  painter.fillRect(plate, QColor(0, 0, 0, 185));
  painter.setPen(Qt::white);
  painter.drawText(plate, size);
}

}  // namespace warplight
