#pragma once

#include <QWidget>

#include "ui/inspect/comparer.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QListWidget;
class QPushButton;

namespace warplight {

class ErrorBars;

/// The choice of pair, the verdict, the figures, and each step's share in them.
class ComparisonPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ComparisonPanel(Comparer& comparer);

 signals:
  void picked(int step);
  void worst_wanted();

 protected:
  void showEvent(QShowEvent* /*event*/) override { comparer_.set_in_sight(true); }
  void hideEvent(QHideEvent* /*event*/) override { comparer_.set_in_sight(false); }

 private:
  void choose(int index);
  void refresh();
  void show_figures(const Comparison& comparison);
  void show_steps(const Trail& trail);

  Comparer& comparer_;
  std::vector<BackendPair> pairs_;  ///< In the order of their box, where a file comes last.
  QComboBox* sides_compared_;
  QPushButton* button_;
  QCheckBox* ignores_alpha_;
  QLabel* status_;
  QWidget* results_;
  QWidget* figures_part_;
  QLabel* verdict_;
  QLabel* account_;
  QFormLayout* figures_;
  QPushButton* worst_;
  ErrorBars* bars_;
  QListWidget* steps_;
};

}  // namespace warplight
