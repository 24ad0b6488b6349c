#include "ui/code/check_panel.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

#include "ui/charts/candidates_drawing.h"
#include "ui/charts/chart.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

CheckPanel::CheckPanel(Document& document, CodeChecker& checker)
    : document_(document),
      checker_(checker),
      buttons_(make_buttons()),
      status_(make_paragraph("muted")),
      verdict_(make_paragraph("verdict")),
      account_(make_paragraph()),
      sanitizer_(make_paragraph()),
      chart_(new Chart) {
  sanitizer_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  auto* content = new QWidget;
  make_column(content, {status_, sanitizer_, verdict_, chart_, account_})->addStretch();
  QVBoxLayout* column = make_column(this, {buttons_, make_scroll_area(content)});
  column->setContentsMargins(8, 8, 8, 0);
  column->setStretch(1, 1);
  connect(&checker, &CodeChecker::changed, this, &CheckPanel::show_report);
  connect(chart_, &Chart::picked, this, &CheckPanel::adopt);
  show_report();
}

QWidget* CheckPanel::make_buttons() {
  auto* buttons = new QWidget;
  auto* row = new QHBoxLayout(buttons);
  row->setContentsMargins({});
  const auto add = [&](const QString& text, const QString& tip,
                       const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setToolTip(tip);
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(button);
    return button;
  };
  add("Sweep blocks", "Check and time the usual shapes of a block",
      [this] { checker_.sweep({"block"}); });
  add("Compare entries", "Check and time every kernel of the file",
      [this] { checker_.sweep({"entry"}); });
  auto* values = new QLineEdit;
  values->setAccessibleName("What to sweep");
  values->setPlaceholderText("TILE=8,16,32");
  values->setToolTip(
      "Type a macro and its values, and press Enter. Part several sweeps with a semicolon.");
  connect(values, &QLineEdit::returnPressed, this, [this, values] {
    std::vector<std::string> sweeps;
    for (const QString& sweep : values->text().split(';', Qt::SkipEmptyParts))
      sweeps.push_back(sweep.toStdString());
    checker_.sweep(sweeps);
  });
  row->addWidget(values, 1);
  const bool is_installed = !sanitizer_program().empty();
  add("Sanitize",
      is_installed ? "Run it under compute-sanitizer" : "compute-sanitizer is not installed",
      [this] { checker_.run_sanitizer(); })
      ->setEnabled(is_installed);
  return buttons;
}

void CheckPanel::show_report() {
  const CodeReport* report = checker_.report();
  const std::optional<int> step = checker_.step();
  const auto show = [](QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
  };
  const bool is_idle = !step && report == nullptr && checker_.status().isEmpty();
  if (step || is_idle)
    buttons_->setVisible(step && document_.chain().at(*step).operation().name == "kernel");
  buttons_->setEnabled(step.has_value());
  show(status_, is_idle ? "Your code is checked and timed here, once it is trusted and switched on."
                        : checker_.status());
  show(sanitizer_, checker_.sanitizer_text());
  show(verdict_, report != nullptr ? to_qt(verdict_of(*report)) : QString());
  const bool offers_choice =
      report != nullptr && report->candidates.size() > 1 && report->fastest() != nullptr;
  const QString hint =
      offers_choice
          ? "Click a bar to give the step its values. The figures are the fastest one's.\n"
          : "";
  show(account_, report != nullptr ? hint + to_qt(join(account_of(*report), "\n")) : QString());
  for (QLabel* label : {verdict_, account_}) label->setEnabled(checker_.is_current());
  if (report != nullptr)
    checker_.is_current() ? chart_->draw(candidates_drawing(*report)) : chart_->fade();
  chart_->setVisible(report != nullptr && report->fastest() != nullptr);
}

void CheckPanel::adopt(int candidate) {
  if (candidate < 0 || !checker_.is_current() || checker_.report() == nullptr) return;
  const Candidate& chosen = checker_.report()->candidates.at(candidate);
  Chain chain = document_.chain();
  chain.at(*checker_.step()) = chosen.step;
  document_.change([&] { return chain; }, "Use " + to_qt(chosen.label));
}

}  // namespace warplight
