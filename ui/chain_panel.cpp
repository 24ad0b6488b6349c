#include "ui/chain_panel.h"

#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <QVBoxLayout>
#include <algorithm>

#include "engine/profiling/profile.h"
#include "render/frame.h"
#include "ui/document.h"
#include "ui/parameter_editor.h"
#include "ui/qt_text.h"
#include "ui/step_card.h"
#include "ui/theme.h"

namespace warplight {

ChainPanel::ChainPanel(Document& document) : document_(document), scroll_(new QScrollArea) {
  auto* add = new QPushButton("&Add step");
  add->setMenu(make_add_menu());
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  setMinimumWidth(300);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 8, 8, 0);
  column->addWidget(add);
  column->addWidget(scroll_);

  connect(&document, &Document::steps_replaced, this, &ChainPanel::rebuild);
  connect(&document, &Document::step_changed, this,
          [this](int step) { cards_.at(step)->refresh(); });
  connect(&histograms_, &InputHistograms::counted, this,
          [this](int step, const Histogram& histogram) {
            if (step < document_.step_count()) cards_.at(step)->show_histogram(histogram);
          });
  rebuild();
}

QMenu* ChainPanel::make_add_menu() {
  auto* menu = new QMenu(this);
  for (const std::string_view title : group_titles) {
    QMenu* group = menu->addMenu(to_qt(title));
    for (const Operation& operation : operations()) {
      if (title_of(operation.group) != title) continue;
      // After a tab, the help lines up in the column that shortcuts would have.
      QAction* action =
          group->addAction(capitalised(operation.name) + '\t' + to_qt(operation.help));
      action->setObjectName("add " + to_qt(operation.name));
      connect(action, &QAction::triggered, this, [this, &operation] {
        document_.add_step(operation);
        reveal(document_.step_count() - 1);
      });
    }
    group->menuAction()->setVisible(!group->isEmpty());
  }
  return menu;
}

void ChainPanel::rebuild() {
  const int scrolled = scroll_->verticalScrollBar()->value();
  // A box that loses the focus reports its text, which must not reach the step now in its place.
  for (const StepCard* card : cards_) {
    for (auto* editor : card->findChildren<ParameterEditor*>()) editor->blockSignals(true);
  }
  // Not deleted at once, because one of its buttons may be the caller.
  if (QWidget* old = scroll_->takeWidget()) old->deleteLater();
  cards_.clear();
  auto* list = new QWidget;
  auto* column = new QVBoxLayout(list);
  column->setContentsMargins({});
  for (int step = 0; step < document_.step_count(); ++step) {
    column->addWidget(cards_.emplace_back(new StepCard(document_, step)));
  }
  if (cards_.empty()) {
    column->addWidget(make_label("muted", "\nNo steps yet.\nAdd one, or pick a preset."), 0,
                      Qt::AlignHCenter);
  }
  column->addStretch();
  scroll_->setWidget(list);
  scroll_->verticalScrollBar()->setValue(scrolled);
}

void ChainPanel::reveal(int step) {
  StepCard* card = cards_.at(step);
  // Once the layout has placed it.
  QTimer::singleShot(0, card, [this, card] { scroll_->ensureWidgetVisible(card, 0, 0); });
}

void ChainPanel::show_frame(const Frame& frame) {
  show_times(frame.step_times);
  for (int step = 0; step < document_.step_count(); ++step) {
    StepCard* card = cards_.at(step);
    const auto found = std::ranges::find(frame.findings, step, &Finding::step);
    card->show_finding(found != frame.findings.end() ? std::optional(found->level) : std::nullopt);
    if (card->wants_histogram()) histograms_.request(frame.edit, step);
  }
}

void ChainPanel::show_times(const std::vector<StepTime>& times) {
  for (const StepTime& time : times) {
    if (time.step >= 0 && time.step < document_.step_count()) {
      cards_.at(time.step)->show_time(time.ms, time.fused);
    }
  }
}

void ChainPanel::show_profile(const Profile& profile) {
  std::vector<StepTime> times;
  for (const PassFigures& pass : profile.steps.passes) {
    for (const int step : pass.alone ? std::vector<int>() : pass.steps) {
      if (times.empty() || times.back().step != step) times.push_back({step});
      times.back().ms += pass.time().median;
      times.back().fused |= pass.steps.size() > 1;
    }
  }
  show_times(times);
}

void ChainPanel::pick(int step) {
  for (int i = 0; i < document_.step_count(); ++i) cards_.at(i)->set_picked(i == step);
  if (step >= 0 && step < document_.step_count()) reveal(step);
}

void ChainPanel::show_error(int step, const QString& message) {
  clear_errors();
  cards_.at(step)->show_error(message);
  reveal(step);
}

void ChainPanel::clear_errors() {
  for (StepCard* card : cards_) card->show_error({});
}

}  // namespace warplight
