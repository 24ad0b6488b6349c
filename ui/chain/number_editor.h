#pragma once

#include "ui/chain/amount_slider.h"
#include "ui/chain/parameter_editor.h"

class QCheckBox;
class QDoubleSpinBox;

namespace warplight {

/// A slider over the usual range, and a number box over all of it. A parameter that may be unset
/// has a check box for its name.
class NumberEditor final : public ParameterEditor {
 public:
  /// A short name fits on one line with its slider.
  enum class Lines { two, one };

  explicit NumberEditor(const Parameter& parameter, Lines lines = Lines::two);

  [[nodiscard]] AmountSlider& slider() const { return *slider_; }

  /// What a double-click sets.
  void set_neutral(double number);
  void show_value(const Value& value) override;

 private:
  QWidget* make_name();
  void lay_out(Lines lines);
  void show_number(double number);
  [[nodiscard]] double number_at(int position) const;
  [[nodiscard]] int position_of(double number) const;
  /// The nearest number of the parameter's kind.
  [[nodiscard]] double allowed(double number) const;

  const Parameter& parameter_;
  double positions_per_unit_;
  double neutral_ = 0;
  AmountSlider* slider_;
  QDoubleSpinBox* box_;
  QCheckBox* is_set_ = nullptr;
};

}  // namespace warplight
