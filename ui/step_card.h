#pragma once

#include <QFrame>
#include <vector>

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
  /// Empty when the step is sound.
  void show_error(const QString& message);

 private:
  QLayout* make_header();
  QWidget* make_editors();

  Document& document_;
  int step_;
  QCheckBox* enabled_;
  QLabel* time_;
  QLabel* error_;
  QWidget* body_ = nullptr;
  std::vector<ParameterEditor*> editors_;
};

}  // namespace warplight
