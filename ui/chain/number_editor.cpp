#include "ui/chain/number_editor.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QSlider>
#include <cmath>

#include "engine/editing/vocabulary.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// Shows 0.5 where a plain box shows 0.500000, and turns a typed comma into the decimal point.
class NumberBox final : public QDoubleSpinBox {
 public:
  QValidator::State validate(QString& text, int& position) const override {
    return QDoubleSpinBox::validate(text.replace(',', '.'), position);
  }
  [[nodiscard]] QString textFromValue(double value) const override {
    return QString::number(value, 'f', QLocale::FloatingPointShortest);
  }
};

/// For fractions, the power of ten that gives a slider at least 200 positions, all of them round.
double positions_per_unit(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::odd_integer) return 0.5;
  if (parameter.kind == ParameterKind::integer) return 1;
  const Range usual = parameter.usual_range();
  return std::pow(10., std::ceil(std::log10(200 / (usual.high - usual.low))));
}

}  // namespace

NumberEditor::NumberEditor(const Parameter& parameter, Lines lines)
    : parameter_(parameter),
      positions_per_unit_(positions_per_unit(parameter)),
      slider_(new AmountSlider),
      box_(new NumberBox) {
  const Range usual = parameter.usual_range();
  slider_->setRange(position_of(usual.low), position_of(usual.high));
  slider_->setPageStep(std::max(1, (slider_->maximum() - slider_->minimum()) / 20));
  box_->setDecimals(parameter.kind == ParameterKind::number ? 9 : 0);
  box_->setRange(parameter.range.low, parameter.range.high);
  box_->setSingleStep(1 / positions_per_unit_);
  box_->setKeyboardTracking(false);
  box_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box_->setAlignment(Qt::AlignRight);
  box_->setProperty("role", "amount");
  box_->setFixedWidth(lines == Lines::one ? 62 : 72);
  for (QWidget* control : std::initializer_list<QWidget*>{slider_, box_}) {
    control->setAccessibleName(to_qt(parameter.name));
    guard_wheel(control);
  }
  // What an unset parameter becomes when it is switched on.
  const double middle = allowed(number_at(position_of((usual.low + usual.high) / 2)));
  const double neutral =
      read_number(parameter.initial)
          .value_or(parameter.unset_means.value_or(usual.contains(0) ? 0 : middle));
  show_number(neutral);
  set_neutral(neutral);
  lay_out(lines);

  connect(slider_, &AmountSlider::reset_wanted, this, [this] { emit edited(neutral_); });
  connect(slider_, &QSlider::valueChanged, this,
          [this](int position) { emit edited(allowed(number_at(position))); });
  connect(box_, &QDoubleSpinBox::valueChanged, this, [this](double typed) {
    const double number = allowed(typed);
    show_number(number);
    emit edited(number);
  });
}

void NumberEditor::lay_out(Lines lines) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(make_name(), 0, 0);
  const QString unit = to_qt(parameter_.unit.text);
  if (lines == Lines::one) {
    grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance("Temperature  "));
    grid->setColumnStretch(1, 1);
    grid->addWidget(slider_, 0, 1);
    if (!unit.isEmpty()) box_->setSuffix(' ' + unit);
  } else {
    grid->setColumnStretch(0, 1);
    grid->addWidget(make_label("muted", unit), 0, 1);
    grid->addWidget(slider_, 1, 0, 1, 3);
  }
  grid->addWidget(box_, 0, 2);
}

QWidget* NumberEditor::make_name() {
  if (!parameter_.initial.empty()) return new QLabel(to_qt(title_of(parameter_)));
  is_set_ = new QCheckBox(to_qt(title_of(parameter_)));
  connect(is_set_, &QCheckBox::clicked, this,
          [this](bool set) { emit edited(set ? Value(box_->value()) : Value()); });
  return is_set_;
}

void NumberEditor::set_neutral(double number) {
  neutral_ = number;
  slider_->set_neutral(position_of(number));
}

void NumberEditor::show_value(const Value& value) {
  const auto* number = std::get_if<double>(&value);
  if (is_set_ != nullptr) is_set_->setChecked(number != nullptr);
  slider_->setEnabled(number != nullptr);
  box_->setEnabled(number != nullptr);
  if (number != nullptr) show_number(*number);
  if (number == nullptr && parameter_.unset_means) show_number(*parameter_.unset_means);
}

void NumberEditor::show_number(double number) {
  if (number == box_->value() && position_of(number) == slider_->value()) return;
  const QSignalBlocker quiet_slider(slider_);
  const QSignalBlocker quiet_box(box_);
  slider_->setValue(position_of(number));
  box_->setValue(number);
}

double NumberEditor::number_at(int position) const {
  return position / positions_per_unit_ + (parameter_.kind == ParameterKind::odd_integer ? 1 : 0);
}

int NumberEditor::position_of(double number) const {
  const Range usual = parameter_.usual_range();
  const double from_zero = std::clamp(number, usual.low, usual.high) - number_at(0);
  return static_cast<int>(std::lround(from_zero * positions_per_unit_));
}

double NumberEditor::allowed(double number) const {
  if (parameter_.kind == ParameterKind::odd_integer) number = 2 * std::floor(number / 2) + 1;
  return std::clamp(number, parameter_.range.low, parameter_.range.high);
}

}  // namespace warplight
