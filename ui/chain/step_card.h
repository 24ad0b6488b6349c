#pragma once

#include <QFrame>
#include <optional>
#include <vector>

#include "ui/chain/input_histograms.h"

class QCheckBox;
class QLabel;
class QLayout;
class QToolButton;

namespace warplight {

class Document;
class ParameterEditor;
class StepGrip;

/// The controls of the step at one place in the chain, made from its operation's table.
class StepCard : public QFrame {
 public:
  /// It is made in its place, because Qt styles every control again when its parent changes.
  StepCard(Document& document, int step, QWidget* parent);

  [[nodiscard]] const Step& shown() const { return shown_; }
  [[nodiscard]] int step() const { return step_; }
  [[nodiscard]] StepGrip& grip() const { return *grip_; }
  /// What Tab stops at, in order.
  [[nodiscard]] const std::vector<QWidget*>& controls() const { return controls_; }
  /// Shows the step that the document now has at that index, which is of the card's operation.
  void show_step(int index);
  /// Lists the names that the step can use, and says so if the result does not depend on it.
  void show_links(bool is_used);
  /// Its step is gone, so nothing that it still holds may reach the document.
  void retire();
  void move_by(int places);
  /// It has no time of its own while it is fused with its neighbours.
  void show_time(std::optional<double> ms, const QString& explanation);
  /// The level that the step found in the image, if it looks for one.
  void show_finding(std::optional<float> level);
  [[nodiscard]] bool wants_histogram() const;
  void show_histogram(const Histogram& histogram);
  void set_picked(bool picked);
  /// Empty when the step is sound.
  void show_error(const QString& message);

 protected:
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void show_menu(QPoint place);
  QLayout* make_header();
  QWidget* make_editors();

  Document& document_;
  int step_;
  Step shown_;
  StepGrip* grip_;
  QCheckBox* enabled_;
  QToolButton* links_;
  QLabel* time_;
  QLabel* finding_;
  QLabel* error_;
  bool is_used_ = true;
  QWidget* body_ = nullptr;
  std::vector<ParameterEditor*> editors_;
  std::vector<QWidget*> controls_;
};

}  // namespace warplight
