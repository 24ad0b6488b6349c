#pragma once

#include <QWidget>

#include "core/chain/chain.h"
#include "ui/chain/input_histograms.h"

namespace warplight {

/// The controls for one parameter. It reports what the user asks for, and shows what it is told.
class ParameterEditor : public QWidget {
  Q_OBJECT

 public:
  /// Emits nothing.
  virtual void show_value(const Value& value) = 0;
  /// For one that depends on more of its step than its own value. It emits nothing either.
  virtual void show_step(const Step& /*step*/) {}
  /// Those that its step can use.
  virtual void show_names(const std::vector<std::string>& /*names*/) {}
  /// Whether it draws the histogram of its step's input.
  [[nodiscard]] virtual bool wants_histogram() const { return false; }
  virtual void show_histogram(const Histogram& /*histogram*/) {}

 signals:
  void edited(const warplight::Value& value);
  void code_wanted();

 protected:
  /// Makes a control leave the wheel to the panel until it is given the focus.
  void guard_wheel(QWidget* control);
  bool eventFilter(QObject* watched, QEvent* event) override;
};

/// The editor for the parameter's kind, with the parameter's name as its object name.
ParameterEditor* make_parameter_editor(const Parameter& parameter);

}  // namespace warplight
