#include "ui/chain/curve_editor.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>

#include "core/ops/monotone_curve.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int editor_height = 200;
constexpr double margin = 6;
constexpr double point_radius = 4;
constexpr double grab_radius = 9;
constexpr int guide_cells = 4;
constexpr double long_stride = 10;

}  // namespace

CurveEditor::CurveEditor(const Parameter& parameter)
    : parameter_(parameter),
      points_{
          2,
          {parameter.range.low, parameter.range.low, parameter.range.high, parameter.range.high}} {
  setFixedHeight(editor_height);
  setFocusPolicy(Qt::StrongFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setCursor(Qt::CrossCursor);
  setAccessibleName(to_qt(parameter.name));
}

void CurveEditor::show_value(const Value& value) {
  const auto* points = std::get_if<Grid>(&value);
  if (points == nullptr || *points == points_) return;
  points_ = *points;
  selected_.reset();
  update();
}

void CurveEditor::show_histogram(const Histogram& histogram) {
  histogram_ = histogram;
  update();
}

QRectF CurveEditor::plot() const {
  return QRectF(rect()).adjusted(margin, margin, -margin, -margin);
}

QPointF CurveEditor::position_of(QPointF levels) const {
  const auto [low, high] = parameter_.range;
  return plot().bottomLeft() +
         QPointF((levels.x() - low) * plot().width(), (low - levels.y()) * plot().height()) /
             (high - low);
}

QPointF CurveEditor::levels_at(QPointF position) const {
  const auto [low, high] = parameter_.range;
  const QPointF from_corner = position - plot().bottomLeft();
  return {low + from_corner.x() / plot().width() * (high - low),
          low - from_corner.y() / plot().height() * (high - low)};
}

QPointF CurveEditor::point(int index) const { return {points_.at(0, index), points_.at(1, index)}; }

double CurveEditor::whole(double level) const {
  return std::round(std::clamp(level, parameter_.range.low, parameter_.range.high));
}

std::optional<int> CurveEditor::point_near(QPointF position) const {
  std::optional<int> nearest;
  double least = grab_radius;
  for (int i = 0; i < points_.rows(); ++i) {
    const double distance = QLineF(position, position_of(point(i))).length();
    if (distance >= least) continue;
    least = distance;
    nearest = i;
  }
  return nearest;
}

void CurveEditor::add_point(QPointF levels) {
  const double input = whole(levels.x());
  int index = 0;
  while (index < points_.rows() && point(index).x() <= input - 1) ++index;
  if (index < points_.rows() && point(index).x() < input + 1) {
    // An input has one output, so the point that is there already goes to the click.
    selected_ = index;
    move_selected(levels);
  } else if (parameter_.rows.contains(points_.rows() + 1)) {
    points_.cells.insert(points_.cells.begin() + std::ptrdiff_t{2} * index,
                         {input, whole(levels.y())});
    selected_ = index;
    report();
  }
}

void CurveEditor::move_selected(QPointF levels) {
  if (!selected_) return;
  const int index = *selected_;
  const double least = index > 0 ? std::ceil(point(index - 1).x() + 1) : parameter_.range.low;
  const double most =
      index + 1 < points_.rows() ? std::floor(point(index + 1).x() - 1) : parameter_.range.high;
  const auto cell = points_.cells.begin() + std::ptrdiff_t{2} * index;
  // Points that were typed may leave no whole level between them.
  if (least <= most) cell[0] = std::clamp(whole(levels.x()), least, most);
  cell[1] = whole(levels.y());
  report();
}

void CurveEditor::remove_selected() {
  if (!selected_ || !parameter_.rows.contains(points_.rows() - 1)) return;
  const auto cell = points_.cells.begin() + std::ptrdiff_t{2} * *selected_;
  points_.cells.erase(cell, cell + 2);
  selected_.reset();
  report();
}

void CurveEditor::report() {
  update();
  emit edited(points_);
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  selected_ = point_near(event->position());
  grip_.reset();
  if (event->button() == Qt::RightButton) remove_selected();
  if (event->button() == Qt::LeftButton) {
    if (!selected_) add_point(levels_at(event->position()));
    if (selected_) grip_ = position_of(point(*selected_)) - event->position();
  }
  update();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
  if (grip_) move_selected(levels_at(event->position() + *grip_));
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* /*event*/) { grip_.reset(); }

void CurveEditor::keyPressEvent(QKeyEvent* event) {
  const double stride = event->modifiers().testFlag(Qt::ShiftModifier) ? long_stride : 1;
  const auto nudge = [&](QPointF direction) {
    if (selected_) move_selected(point(*selected_) + direction * stride);
  };
  switch (event->key()) {
    case Qt::Key_Left:
      return nudge({-1, 0});
    case Qt::Key_Right:
      return nudge({1, 0});
    case Qt::Key_Up:
      return nudge({0, 1});
    case Qt::Key_Down:
      return nudge({0, -1});
    case Qt::Key_Delete:
    case Qt::Key_Backspace:
      return remove_selected();
    case Qt::Key_Space:
      selected_ = (selected_.value_or(-1) + 1) % points_.rows();
      return update();
    default:
      ParameterEditor::keyPressEvent(event);
  }
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(plot(), palette().base());
  painter.setRenderHint(QPainter::Antialiasing);
  paint_histogram(painter);
  paint_guides(painter);
  paint_curve(painter);
  paint_points(painter);
}

void CurveEditor::paint_histogram(QPainter& painter) const {
  if (histogram_.empty()) return;
  // Clipped samples pile up at the two ends, and would flatten all the rest.
  const double tallest =
      std::max(*std::max_element(histogram_.begin() + 1, histogram_.end() - 1), 1);
  const QRectF area = plot();
  const double bar_width = area.width() / static_cast<double>(histogram_.size());
  QPolygonF outline;
  outline << area.bottomLeft();
  double left = area.left();
  for (const int count : histogram_) {
    const double top = area.bottom() - std::min(count / tallest, 1.) * area.height();
    outline << QPointF(left, top) << QPointF(left + bar_width, top);
    left += bar_width;
  }
  outline << area.bottomRight();
  painter.setPen(Qt::NoPen);
  painter.setBrush(palette().button());
  painter.drawPolygon(outline);
}

void CurveEditor::paint_guides(QPainter& painter) const {
  const QRectF area = plot();
  QColor faint = palette().color(QPalette::Text);
  faint.setAlpha(32);
  painter.setPen(faint);
  painter.drawLine(area.bottomLeft(), area.topRight());
  for (int i = 1; i < guide_cells; ++i) {
    const double x = area.left() + area.width() * i / guide_cells;
    const double y = area.top() + area.height() * i / guide_cells;
    painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    painter.drawLine(QLineF(area.left(), y, area.right(), y));
  }
}

void CurveEditor::paint_curve(QPainter& painter) const {
  const std::vector<float> pieces = curve_pieces(points_, 1);
  QPolygonF line;
  for (int column = 0; column <= plot().width(); ++column) {
    const double input = levels_at({plot().left() + column, 0}).x();
    line << position_of(
        {input, curve_at(pieces.data(), points_.rows(), static_cast<float>(input))});
  }
  painter.setPen(QPen(palette().text(), 1.5));
  painter.drawPolyline(line);
}

void CurveEditor::paint_points(QPainter& painter) const {
  painter.setPen(QPen(palette().text(), 1.5));
  for (int i = 0; i < points_.rows(); ++i) {
    painter.setBrush(selected_ == i && hasFocus() ? palette().highlight() : palette().base());
    painter.drawEllipse(position_of(point(i)), point_radius, point_radius);
  }
  if (!selected_ || !hasFocus()) return;
  const QPointF levels = point(*selected_);
  painter.drawText(plot().adjusted(margin, margin, 0, 0), Qt::AlignLeft | Qt::AlignTop,
                   to_qt(concat(levels.x(), " → ", levels.y())));
}

}  // namespace warplight
