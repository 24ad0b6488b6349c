#include "ui/code/code_workspace.h"

#include <QEvent>

#include "ui/inspect/viewing.h"
#include "ui/qt_text.h"

namespace warplight {

CodeWorkspace::CodeWorkspace(Document& document, Viewing& viewing, Banners& banners,
                             Background::Turns& turns)
    : document_(document), banners_(banners), checker_(document, turns) {
  pane_.installEventFilter(this);
  check_panel_.installEventFilter(this);
  connect(&document, &Document::shown_changed, this, [this] {
    settled_on_.reset();
    checker_.outdate();
  });
  connect(&document, &Document::edited, this, &CodeWorkspace::ask_for_trust);
  connect(&document, &Document::image_replaced, this, [this] { asked_about_ = -1; });
  connect(&document, &Document::code_wanted, this, &CodeWorkspace::show_step);
  connect(&watcher_, &CodeWatcher::changed, this, &CodeWorkspace::ask_for_trust);
  connect(&watcher_, &CodeWatcher::failed, this,
          [this](const QString& why) { banners_.error.say(why); });
  connect(&pane_, &CodePane::step_chosen, this, &CodeWorkspace::schedule_check);
  connect(&checker_, &CodeChecker::compiled, &pane_, &CodePane::show_errors);
  connect(&checker_, &CodeChecker::marked, &viewing, &Viewing::show_marked);
}

void CodeWorkspace::trust_all() {
  for (const Step& step : Chain(document_.chain())) {
    if (step.enabled && step.operation().runs_code()) watcher_.allow(step);
  }
}

void CodeWorkspace::settle(int device) {
  settled_on_ = device;
  schedule_check();
}

bool CodeWorkspace::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
    QMetaObject::invokeMethod(this, &CodeWorkspace::schedule_check, Qt::QueuedConnection);
  return false;
}

void CodeWorkspace::schedule_check() {
  if (!settled_on_) return;
  const std::optional<int> step = pane_.step();
  const bool is_due = step && (pane_.isVisible() || check_panel_.isVisible()) &&
                      document_.chain().at(*step).enabled && !asks_for_trust();
  checker_.schedule(is_due ? step : std::nullopt, *settled_on_);
}

void CodeWorkspace::ask_for_trust() {
  const std::optional<int> step = watcher_.untrusted_step();
  if (std::exchange(asked_about_, step) == step) return;
  if (!step) return banners_.trust.say({});
  pane_.choose(*step);
  banners_.trust.say(
      to_qt(concat("Step ", *step + 1,
                   " has code that you have not trusted, so the chain has not run.")),
      {{"Show the code", [this, step] { show_step(*step); }}});
}

void CodeWorkspace::show_step(int step) {
  pane_.choose(step);
  emit wanted();
  pane_.setFocus();
}

}  // namespace warplight
