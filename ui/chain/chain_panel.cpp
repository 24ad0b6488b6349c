#include "ui/chain/chain_panel.h"

#include <QCoreApplication>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <QVBoxLayout>
#include <algorithm>

#include "core/chain/links.h"
#include "engine/profiling/profile.h"
#include "engine/profiling/steps.h"
#include "render/frame.h"
#include "ui/chain/add_step_popup.h"
#include "ui/chain/step_card.h"
#include "ui/chain/step_grip.h"
#include "ui/document.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

ChainPanel::ChainPanel(Document& document)
    : document_(document),
      add_(new QPushButton("+ Add a step")),
      list_(new QWidget),
      empty_(make_paragraph("muted",
                            "\nNo steps yet, so this is the image as it is.\nMove a slider under "
                            "Adjust, add a step, or try a preset.")),
      gap_mark_(new QWidget(list_)),
      column_(make_column(list_, {empty_})),
      scroll_(make_scroll_area(list_)) {
  add_->setToolTip("Add a step  (A)");
  empty_->setAlignment(Qt::AlignHCenter);
  gap_mark_->setAutoFillBackground(true);
  gap_mark_->setBackgroundRole(QPalette::Highlight);
  gap_mark_->hide();
  column_->addStretch();
  setMinimumWidth(320);
  setFocusProxy(add_);
  make_column(this, {add_, scroll_})->setContentsMargins(8, 8, 8, 0);

  connect(add_, &QPushButton::clicked, this, &ChainPanel::offer_steps);
  connect(&document, &Document::steps_replaced, this, &ChainPanel::rebuild);
  connect(&document, &Document::step_changed, this,
          [this](int step) { cards_.at(step)->show_step(step); });
  connect(&document, &Document::edited, this, &ChainPanel::show_links);
  connect(&histograms_, &InputHistograms::counted, this,
          [this](int step, const Histogram& histogram) {
            if (step < document_.step_count()) cards_.at(step)->show_histogram(histogram);
          });
  rebuild();
  show_links();
}

void ChainPanel::show_links() {
  std::optional<std::vector<int>> used;
  try {
    used = Links(document_.chain()).used();
  } catch (const Error&) {
    // The next frame shows that error on its step.
    used.reset();
  }
  for (StepCard* card : cards_)
    card->show_links(!used || std::ranges::binary_search(*used, card->step()));
}

void ChainPanel::offer_steps() {
  if (popup_ == nullptr) {
    popup_ = new AddStepPopup(this);
    popup_->offer_tools(tools_);
    connect(popup_, &AddStepPopup::chosen, this, [this](const Operation& operation) {
      document_.add_step(operation);
      cards_.back()->grip().setFocus();
      reveal(document_.step_count() - 1);
    });
  }
  popup_->show_under(*add_);
}

void ChainPanel::rebuild() {
  const Chain& chain = document_.chain();
  std::vector<StepCard*> spare = std::exchange(cards_, std::vector<StepCard*>(chain.size()));
  for (const bool only_equal : {true, false}) {
    for (std::size_t i = 0; i < chain.size(); ++i) {
      const auto found = std::ranges::find_if(spare, [&](const StepCard* card) {
        return only_equal ? card->shown() == chain[i]
                          : &card->shown().operation() == &chain[i].operation();
      });
      if (cards_[i] != nullptr || found == spare.end()) continue;
      cards_[i] = *found;
      spare.erase(found);
    }
  }
  for (StepCard* card : spare) {
    // Or the focus would pass to some far control, and the list would scroll to that.
    const bool had_focus = card->isAncestorOf(focusWidget());
    card->retire();
    column_->removeWidget(card);
    if (had_focus) add_->setFocus();
  }
  QWidget* previous = add_;
  for (int step = 0; step < document_.step_count(); ++step) {
    StepCard*& card = cards_[step];
    if (card == nullptr) card = make_card(step);
    card->show_step(step);
    card->set_picked(false);
    column_->removeWidget(card);
    column_->insertWidget(step, card);
    for (QWidget* control : card->controls())
      setTabOrder(std::exchange(previous, control), control);
  }
  empty_->setVisible(cards_.empty());
}

StepCard* ChainPanel::make_card(int step) {
  auto* card = new StepCard(document_, step, list_);
  connect(&card->grip(), &StepGrip::dragged, this, &ChainPanel::mark_gap);
  connect(&card->grip(), &StepGrip::nudged, this, [this, card] { reveal(card->step()); });
  connect(&card->grip(), &StepGrip::dropped, this, [this, card](QPoint place) {
    gap_mark_->hide();
    const int gap = gap_at(place);
    document_.move_step(card->step(), gap > card->step() ? gap - 1 : gap);
  });
  return card;
}

int ChainPanel::gap_at(QPoint place) const {
  return static_cast<int>(std::ranges::count_if(cards_, [&](const StepCard* card) {
    return card->geometry().center().y() < list_->mapFromGlobal(place).y();
  }));
}

void ChainPanel::mark_gap(QPoint place) {
  constexpr int edge = 30;
  const int y = scroll_->mapFromGlobal(place).y();
  QScrollBar* bar = scroll_->verticalScrollBar();
  bar->setValue(bar->value() + (y - std::min(std::max(y, edge), scroll_->height() - edge)) / 2);
  const int gap = gap_at(place);
  gap_mark_->setGeometry(0, gap == 0 ? 0 : cards_.at(gap - 1)->geometry().bottom() + 2,
                         list_->width(), 3);
  gap_mark_->show();
  gap_mark_->raise();
}

void ChainPanel::reveal(int step) {
  StepCard* card = cards_.at(step);
  // A new card is shown later, and the list and then its scroll bar must make room for it.
  QTimer::singleShot(0, card, [this, card] {
    column_->activate();
    QEvent grown(QEvent::LayoutRequest);
    QCoreApplication::sendEvent(scroll_, &grown);
    scroll_->ensureWidgetVisible(card, 0, 0);
  });
}

void ChainPanel::show_frame(const Frame& frame) {
  show_times(frame.step_times);
  for (int step = 0; step < document_.step_count(); ++step) {
    StepCard* card = cards_.at(step);
    const auto found = std::ranges::find(frame.findings, step, &Finding::step);
    card->show_finding(found != frame.findings.end() && !found->table ? std::optional(found->level)
                                                                      : std::nullopt);
    if (card->wants_histogram() && step < std::ssize(frame.edit.chain))
      histograms_.request(frame.edit, step);
  }
}

void ChainPanel::show_times(const std::vector<StepTime>& times) {
  for (const StepTime& time : times) {
    if (time.step >= 0 && time.step < document_.step_count()) {
      const std::optional<double> own = time.fused ? std::nullopt : std::optional(time.ms);
      cards_.at(time.step)->show_time(
          own, own ? "What this step took in the last frame"
                   : "It ran in one pass with its neighbours, which took " + ms_text(time.ms));
    }
  }
}

void ChainPanel::show_profile(const Profile& profile) {
  for (const auto& [step, ms] : step_costs(profile.steps)) {
    if (step >= 0 && step < document_.step_count())
      cards_.at(step)->show_time(ms, "This step's part of the profiled time");
  }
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
