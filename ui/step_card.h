#pragma once

#include <QFrame>
#include <optional>
#include <vector>

#include "ui/input_histograms.h"

class QCheckBox;
class QLabel;
class QLayout;

namespace warplight {

class Document;
class ParameterEditor;

/// The controls of the step at one place in the chain, made from its operation's table.
class StepCard : public QFrame {
 public:
  StepCard(Document& document, int step);

  /// Shows the step as the document now has it.
  void refresh();
  void show_time(double ms, bool fused);
  /// The level that the step found in the image, if it looks for one.
  void show_finding(std::optional<float> level);
  [[nodiscard]] bool wants_histogram() const;
  void show_histogram(const Histogram& histogram);
  void set_picked(bool picked);
  /// Empty when the step is sound.
  void show_error(const QString& message);

 private:
  QLayout* make_header();
  QWidget* make_editors();

  Document& document_;
  int step_;
  QCheckBox* enabled_;
  QLabel* time_;
  QLabel* finding_;
  QLabel* error_;
  QWidget* body_ = nullptr;
  std::vector<ParameterEditor*> editors_;
};

}  // namespace warplight
