#pragma once

#include "ui/chain/parameter_editor.h"

class QCheckBox;
class QDoubleSpinBox;
class QSlider;

namespace warplight {

/// A slider over the usual range, and a number box over all of it. A parameter that may be unset
/// has a check box for its name.
class NumberEditor final : public ParameterEditor {
 public:
  explicit NumberEditor(const Parameter& parameter);

  void show_value(const Value& value) override;

 private:
  QWidget* make_name();
  void show_number(double number);
  [[nodiscard]] double number_at(int position) const;
  [[nodiscard]] int position_of(double number) const;
  /// The nearest number of the parameter's kind.
  [[nodiscard]] double allowed(double number) const;

  const Parameter& parameter_;
  double positions_per_unit_;
  QSlider* slider_;
  QDoubleSpinBox* box_;
  QCheckBox* is_set_ = nullptr;
};

}  // namespace warplight
