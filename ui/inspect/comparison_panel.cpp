#include "ui/inspect/comparison_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "engine/comparison/words.h"
#include "engine/editing/vocabulary.h"
#include "kernels/runtime/device.h"
#include "ui/inspect/error_bars.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

ComparisonPanel::ComparisonPanel(Comparer& comparer)
    : comparer_(comparer),
      sides_compared_(new QComboBox),
      button_(new QPushButton),
      ignores_alpha_(new QCheckBox("Ignore alpha")),
      status_(make_paragraph("muted")),
      results_(new QWidget),
      figures_part_(new QWidget),
      verdict_(make_paragraph("verdict")),
      account_(make_paragraph()),
      figures_(new QFormLayout),
      worst_(new QPushButton("Go to the worst pixel (W)")),
      bars_(new ErrorBars),
      steps_(new QListWidget) {
  if (cuda_status().usable())
    pairs_ = {usual_pair(true), {BackendKind::cuda, BackendKind::reference}};
  pairs_.push_back(usual_pair(false));
  for (const auto& [first, second] : pairs_) {
    sides_compared_->addItem(to_qt(concat(name_of(first), " and ", name_of(second))));
  }
  sides_compared_->addItem("Result and a file…");
  sides_compared_->setAccessibleName("What to compare");
  sides_compared_->setFocusPolicy(Qt::TabFocus);
  sides_compared_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  steps_->setAccessibleName("Errors by step");
  steps_->setFrameShape(QFrame::NoFrame);
  steps_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  steps_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  steps_->setAlternatingRowColors(true);
  steps_->setSpacing(2);
  figures_->setVerticalSpacing(1);

  auto* row = new QHBoxLayout;
  row->addWidget(sides_compared_, 1);
  row->addWidget(button_);
  make_column(figures_part_, {make_label("heading", "How far apart they are"), worst_, bars_})
      ->insertLayout(1, figures_);
  make_column(results_, {account_, steps_, figures_part_});
  make_column(this, {verdict_, status_, results_, ignores_alpha_})->insertLayout(0, row);

  connect(sides_compared_, &QComboBox::activated, this, &ComparisonPanel::choose);
  connect(button_, &QPushButton::clicked, this, [this] {
    comparer_.is_working() ? comparer_.give_up("it was cancelled") : comparer_.compare();
  });
  connect(ignores_alpha_, &QCheckBox::toggled, this, [this](bool on) {
    const ComparedSides& now = comparer_.sides_compared();
    comparer_.set_sides_compared({now.backends, now.file, on ? Channels::colours : Channels::all});
  });
  connect(worst_, &QPushButton::clicked, this, &ComparisonPanel::worst_wanted);
  const auto pick = [this](const QListWidgetItem* item) {
    emit picked(item->data(Qt::UserRole).toInt());
  };
  connect(steps_, &QListWidget::itemClicked, this, pick);
  connect(steps_, &QListWidget::itemActivated, this, pick);
  connect(&comparer, &Comparer::changed, this, &ComparisonPanel::refresh);
  refresh();
}

void ComparisonPanel::choose(int index) {
  const ComparedSides& now = comparer_.sides_compared();
  if (index < std::ssize(pairs_))
    return comparer_.set_sides_compared({pairs_.at(index), {}, now.channels});
  const QString file = QFileDialog::getOpenFileName(window(), "Compare the result with", now.file);
  file.isEmpty() ? refresh() : comparer_.set_sides_compared({now.backends, file, now.channels});
}

void ComparisonPanel::refresh() {
  const ComparedSides& sides_compared = comparer_.sides_compared();
  const auto pair = sides_compared.file.isEmpty()
                        ? std::ranges::find(pairs_, sides_compared.backends)
                        : pairs_.end();
  sides_compared_->setCurrentIndex(static_cast<int>(pair - pairs_.begin()));
  button_->setText(comparer_.is_working() ? "Cancel" : "Compare");
  status_->setText(comparer_.status());
  status_->setVisible(!comparer_.status().isEmpty());
  results_->setVisible(comparer_.compared() != nullptr);
  figures_part_->setEnabled(comparer_.is_current());
  account_->setEnabled(comparer_.is_current());
  verdict_->setVisible(comparer_.compared() != nullptr);
  steps_->setEnabled(comparer_.trail().has_value());
  if (!comparer_.is_current()) return verdict_->setText("Out of date");
  show_figures(comparer_.compared()->comparison);
  show_steps(comparer_.trail().value_or(Trail{}));
}

void ComparisonPanel::show_figures(const Comparison& comparison) {
  const bool undecided = comparer_.sides_compared().file.isEmpty() && !comparison.trail;
  verdict_->setText(undecided ? "No verdict yet" : capitalised(verdict_of(comparison)));
  account_->setText(to_qt(join(account_of(comparison), " ")));
  account_->setVisible(!account_->text().isEmpty());
  while (figures_->rowCount() > 0) figures_->removeRow(0);
  for (const auto& [name, value] : figures_of(comparison)) {
    figures_->addRow(make_label("muted", to_qt(name)), make_paragraph("", to_qt(value)));
  }
  worst_->setVisible(comparison.whole.differing > 0);
  bars_->show_errors(comparison.whole);
}

void ComparisonPanel::show_steps(const Trail& trail) {
  const int row = steps_->currentRow();
  steps_->clear();
  const auto first = std::ranges::find_if(
      trail.steps, [](const StepComparison& step) { return step.own.differing > 0; });
  for (const StepComparison& step : trail.steps) {
    QString text = to_qt(concat(step.step + 1, ". ", title_of(operation_named(step.name))));
    if (&step == trail.culprit()) {
      text += "  ◀ to blame";
    } else if (first != trail.steps.end() && &step == &*first) {
      text += "  ◀ the first to differ";
    }
    if (step.own.differing > 0) text += "\n    It differs by " + to_qt(extent_text(step.own));
    if (step.own.differing == 0) text += ": exact";
    if (step.accumulated.differing != step.own.differing ||
        step.accumulated.max_error != step.own.max_error)
      text += "\n    With those before: " +
              to_qt(step.accumulated.differing > 0 ? extent_text(step.accumulated) : "identical");
    auto* item = new QListWidgetItem(text, steps_);
    item->setData(Qt::UserRole, step.step);
    item->setToolTip(
        to_qt(concat("Allowed: ", cells_of(step)[2], "\nClick to see this step's output")));
    if (step.own.differing > 0) item->setForeground(warning_colour);
    if (!step.within_tolerance()) item->setForeground(error_colour);
  }
  steps_->setCurrentRow(row);
  int height = 0;
  for (int i = 0; i < steps_->count(); ++i)
    height += steps_->sizeHintForRow(i) + 2 * steps_->spacing();
  steps_->setFixedHeight(height);
}

}  // namespace warplight
