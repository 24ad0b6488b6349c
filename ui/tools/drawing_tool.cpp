#include "ui/tools/drawing_tool.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "core/chain/links.h"
#include "engine/editing/geometry.h"
#include "engine/editing/local_edits.h"
#include "engine/raw/developing.h"
#include "ui/chain/number_editor.h"
#include "ui/keys.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

enum class Percentage { size, softness, feather };

NumberEditor* make_percentage(Percentage which) {
  const auto percent = [](std::string_view name, std::string_view initial, Range range,
                          ParameterKind kind) {
    return Parameter{
        .name = name, .help = "", .kind = kind, .initial = initial, .range = range, .unit = "%"};
  };
  static const std::array parameters = {percent("Size", "8", {0.2, 25}, ParameterKind::number),
                                        percent("Softness", "50", {0, 100}, ParameterKind::integer),
                                        percent("Feather", "50", {0, 100}, ParameterKind::integer)};
  auto* editor =
      new NumberEditor(parameters.at(static_cast<std::size_t>(which)), NumberEditor::Lines::one);
  editor->setMaximumWidth(280);
  editor->slider().set_neutral(editor->slider().minimum());
  return editor;
}

/// What 100% of feather is in the step's own unit. It is 0 if the step has no feather.
double full_feather(const std::optional<Step>& step) {
  const std::optional<std::size_t> index =
      step ? step->operation().find_parameter("feather") : std::nullopt;
  return index ? step->parameters().at(*index).usual_range().high : 0;
}

QPointF point_of(Position position) { return {position.real(), position.imag()}; }

}  // namespace

DrawingTool::DrawingTool(Document& document, Canvas& canvas)
    : ToolBar(document, canvas),
      size_(make_percentage(Percentage::size)),
      softness_(make_percentage(Percentage::softness)),
      feather_(make_percentage(Percentage::feather)),
      erase_(new QCheckBox("Erase")),
      invert_(new QCheckBox("Invert")),
      tint_(new QCheckBox("Show the mask")) {
  remove_ = add_button("Delete the mask", [this] { remove_mask(); });
  add_button("Done", [this] { set_active(false); });
  add_options();
  connect(&document, &Document::selection_changed, this, &DrawingTool::follow_selection);
  connect(this, &ToolBar::toggled, this, [this](bool on) {
    if (!on && document_.selected_mask() == mask_) document_.select_mask({});
  });
}

void DrawingTool::add_options() {
  auto* options = new QHBoxLayout;
  options->setSpacing(14);
  // The picture must not move under a drag as options come and go.
  options->addStrut(size_->sizeHint().height() + 4);
  for (NumberEditor* editor : {size_, softness_, feather_}) options->addWidget(editor, 1);
  for (QCheckBox* box : {erase_, invert_, tint_}) options->addWidget(box);
  options->addStretch();
  rows_->addLayout(options);
  size_->setToolTip("Of the picture's longer side  ([ and ])");
  invert_->setToolTip("Adjusts all but this part");
  tint_->setToolTip("Tints the part that is adjusted  (O)");

  const auto share = [](const Value& value) { return std::get<double>(value) / 100; };
  connect(size_, &NumberEditor::edited, this, [=, this](const Value& value) {
    brush().size = share(value);
    show_options();
  });
  connect(softness_, &NumberEditor::edited, this, [=, this](const Value& value) {
    brush().softness = share(value);
    show_options();
  });
  connect(feather_, &NumberEditor::edited, this, [=, this](const Value& value) {
    set_value("feather", rounded_share(share(value) * full_feather(sketch_->step)));
  });
  connect(erase_, &QCheckBox::clicked, this, [this](bool on) {
    brush().erases = on;
    show_options();
  });
  connect(invert_, &QCheckBox::clicked, this, [this](bool on) { set_value("invert", on); });
  connect(tint_, &QCheckBox::clicked, &document_, &Document::tint_mask);
}

void DrawingTool::show_options() {
  sketch_->brush = brush();
  const std::optional<Step>& step = sketch_->step;
  const bool has_others = !step && operation_named(kind_->operation).makes_mask() &&
                          !masks_in(document_.chain()).empty();
  hint_->setText(
      to_qt(concat(sketch_->hint(), has_others ? " Earlier masks are under Adjusting." : "")));
  for (QWidget* control : std::initializer_list<QWidget*>{size_, softness_, erase_})
    control->setVisible(kind_->brush.has_value());
  size_->show_value(std::round(1000 * brush().size) / 10);
  softness_->show_value(std::round(100 * brush().softness));
  erase_->setChecked(brush().erases);
  feather_->setVisible(full_feather(step) > 0);
  if (full_feather(step) > 0)
    feather_->show_value(std::round(100 * step->number("feather") / full_feather(step)));
  for (QWidget* control : std::initializer_list<QWidget*>{invert_, tint_, remove_}) {
    control->setVisible(operation_named(kind_->operation).makes_mask());
    control->setEnabled(!mask_.empty());
  }
  invert_->setChecked(!mask_.empty() && step && step->toggle("invert"));
  tint_->setChecked(document_.tints_mask());
  canvas_.redraw();
}

void DrawingTool::start(const SketchKind& kind) {
  document_.select_mask({});
  take_up(kind, {});
}

void DrawingTool::take_up(const SketchKind& kind, const std::string& mask) {
  kind_ = &kind;
  mask_ = mask;
  sketch_ = kind.make();
  brush().erases = false;
  pointer_.reset();
  set_active(true);
  follow_edit();
}

std::optional<Chain> DrawingTool::begin() {
  document_.show_up_to({});
  return std::nullopt;
}

void DrawingTool::follow_selection() {
  const std::string mask = document_.selected_mask();
  if (!mask.empty() && mask == mask_ && is_active()) return follow_edit();
  const std::optional<int> maker = mask_step(document_.chain(), mask);
  const auto kind =
      std::ranges::find(sketch_kinds(), maker ? document_.chain()[*maker].operation().name : "",
                        &SketchKind::operation);
  kind == sketch_kinds().end() ? set_active(false) : take_up(*kind, mask);
}

std::optional<int> DrawingTool::step_index() const {
  const Chain& chain = document_.chain();
  return operation_named(kind_->operation).makes_mask() ? mask_step(chain, mask_)
                                                        : healing_step(chain);
}

void DrawingTool::follow_edit() try {
  if (!is_active()) return;
  const Chain& chain = document_.chain();
  const std::optional<int> index = step_index();
  // The text may have given the mask's name to another kind of step.
  if (index && chain[*index].operation().name != kind_->operation) return set_active(false);
  sketch_->step = index ? std::optional(chain[*index]) : std::nullopt;
  sketch_->source = document_.image();
  sketch_->corrections = corrections_of(chain);
  const Placement placement = placement_of(chain, index.value_or(first_to_draw_on(chain)),
                                           picture_shape(document_.image()));
  sketch_->size = placement.size;
  to_result_ = to_qt(placement.to_result);
  show_options();
} catch (const Error&) {
  set_active(false);  // The frame says why the chain has no result to draw on.
}

void DrawingTool::commit() {
  const std::optional<int> index = step_index();
  if (!sketch_->step) return;
  Step step = *sketch_->step;
  const bool is_new_mask = !index && step.operation().makes_mask();
  if (is_new_mask)
    step.set("as", unused_name(document_.chain(), to_qt(kind_->title).toLower().toStdString()));
  document_.change(
      [&] {
        Chain chain = document_.chain();
        if (!index) return with_local_step(chain, step);
        chain[*index] = step;
        return chain;
      },
      to_qt(kind_->title), "drawing");
  if (is_new_mask && mask_step(document_.chain(), step.text("as")))
    document_.select_mask(mask_ = step.text("as"));
  if (is_active()) hint_->setText(to_qt(sketch_->hint()));
}

void DrawingTool::set_value(std::string_view parameter, const Value& value) {
  if (const std::optional<int> index = step_index())
    document_.set_value(*index, *sketch_->step->operation().find_parameter(parameter), value);
}

void DrawingTool::remove_mask() {
  document_.change([this] { return without_mask(document_.chain(), mask_); },
                   "Delete " + to_qt(mask_));
}

Position DrawingTool::position_of(QPointF point) const {
  const QPointF place = to_result_.inverted().map(point);
  return {place.x(), place.y()};
}

Qt::CursorShape DrawingTool::cursor_at(QPointF point, double reach) const {
  const auto is_near = [&](Position handle) {
    return QLineF(to_result_.map(point_of(handle)), point).length() < reach;
  };
  return std::ranges::any_of(sketch_->outline().handles, is_near) ? Qt::SizeAllCursor
                                                                  : Qt::CrossCursor;
}

void DrawingTool::press(QPointF point, double reach) {
  sketch_->press(position_of(point),
                 std::abs(position_of(point + QPointF(reach, 0)) - position_of(point)));
  commit();
}

void DrawingTool::drag(QPointF point) {
  hover(point);
  sketch_->drag(position_of(point));
  commit();
}

bool DrawingTool::hover(QPointF point) {
  pointer_ = position_of(point);
  return kind_->brush.has_value();
}

bool DrawingTool::key(const QKeyEvent& event, QPoint probed) {
  constexpr double size_step = 1.25;
  if (is_enter(event)) {
    sketch_->enter(position_of(probed));
    commit();
  } else if (event.key() == Qt::Key_Delete && !mask_.empty()) {
    remove_mask();
  } else if (event.key() == Qt::Key_BracketLeft || event.key() == Qt::Key_BracketRight) {
    brush().size =
        std::clamp(brush().size * (event.key() == Qt::Key_BracketLeft ? 1 / size_step : size_step),
                   0.002, 0.25);
    show_options();
  } else {
    return false;
  }
  return true;
}

void DrawingTool::paint(QPainter& painter, const QTransform& to_canvas) const {
  const QTransform transform = to_result_ * to_canvas;
  Outline outline = sketch_->outline();
  if (kind_->brush && pointer_) {
    const double radius =
        sketch_->brush.size * std::max(sketch_->size.width, sketch_->size.height) / 2;
    for (const double share : {1., 1 - sketch_->brush.softness})
      outline.lines.push_back(ellipse_line(*pointer_, share * radius, {0, share * radius}));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  for (const std::vector<Position>& line : outline.lines) {
    QPolygonF points;
    for (const Position position : line) points.append(transform.map(point_of(position)));
    // Dark under light, so that it shows on any picture.
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), 3), QPen(Qt::white, 1)}) {
      painter.setPen(pen);
      painter.drawPolyline(points);
    }
  }
  painter.setPen(Qt::black);
  painter.setBrush(Qt::white);
  for (const Position handle : outline.handles)
    painter.drawEllipse(transform.map(point_of(handle)), 5, 5);
  painter.setBrush(Qt::NoBrush);
  painter.setRenderHint(QPainter::Antialiasing, false);
}

}  // namespace warplight
