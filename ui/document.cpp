#include "ui/document.h"

#include <QCoreApplication>

#include "core/chain/chain_text.h"
#include "core/plan/timeline.h"
#include "engine/editing/local_edits.h"
#include "engine/editing/rearranging.h"
#include "engine/raw/developing.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

/// Keys and the wheel have no release that ends them, so a pause does.
constexpr double gesture_pause_ms = 1000;

bool same_operation(const Step& a, const Step& b) { return &a.operation() == &b.operation(); }

}  // namespace

class Document::Change final : public QUndoCommand {
 public:
  Change(Document& document, Chain after, const QString& what, const QString& control)
      : QUndoCommand(what),
        document_(document),
        before_(document.chain_),
        after_(std::move(after)),
        control_(control),
        gesture_(document.gesture_) {}

  void undo() override { document_.apply(before_); }
  void redo() override {
    if (!document_.is_restoring_) document_.apply(after_);
  }
  [[nodiscard]] const Chain& before() const { return before_; }
  [[nodiscard]] int id() const override { return control_.isEmpty() ? -1 : 1; }
  bool mergeWith(const QUndoCommand* command) override {
    const auto& next = dynamic_cast<const Change&>(*command);
    if (next.control_ != control_ || next.gesture_ != gesture_) return false;
    after_ = next.after_;
    setText(next.text());
    setObsolete(after_ == before_);
    return true;
  }

 private:
  Document& document_;
  Chain before_;
  Chain after_;
  QString control_;
  int gesture_;
};

Document::Document() { QCoreApplication::instance()->installEventFilter(this); }

bool Document::eventFilter(QObject* /*watched*/, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick) {
    button_held_ = by_mouse_ = true;
    ++gesture_;
  } else if (type == QEvent::MouseButtonRelease) {
    button_held_ = false;
  } else if ((type == QEvent::KeyPress || type == QEvent::Wheel) && by_mouse_ && !button_held_) {
    by_mouse_ = false;
    ++gesture_;
  }
  return false;
}

Chain Document::completed(Chain chain) const {
  return with_developing(std::move(chain), image_.shape().format);
}

void Document::keep_history() {
  constexpr int most_kept = 100;
  if (history_.index() == 0) return;
  std::vector<Past>& past = pasts_[source_];
  for (int i = std::max(history_.index() - most_kept, 0); i < history_.index(); ++i)
    past.push_back({history_.text(i), dynamic_cast<const Change&>(*history_.command(i)).before()});
  past.push_back({"Changed while it was not open", chain_});
}

void Document::restore_history() {
  const auto found = pasts_.extract(source_);
  if (found.empty()) return;
  const std::vector<Past>& past = found.mapped();
  is_restoring_ = true;
  for (std::size_t i = 0; i < past.size(); ++i) {
    chain_ = past[i].before;
    const Chain& after = i + 1 < past.size() ? past[i + 1].before : saved_;
    if (after != chain_) history_.push(new Change(*this, after, past[i].what, {}));
  }
  chain_ = saved_;
  is_restoring_ = false;
}

void Document::open(Image image, const QString& source, Chain chain) {
  if (source != source_) keep_history();
  history_.clear();
  has_broken_text_ = false;
  image_ = std::move(image);
  source_ = source;
  saved_ = chain_ = completed(std::move(chain));
  restore_history();
  last_shown_.reset();
  preview_.reset();
  selected_mask_.clear();
  emit steps_replaced();
  emit selection_changed();
  emit image_replaced();
  emit edited();
  announce(false);
}

void Document::move_source(const QString& source) {
  const QString from = std::exchange(source_, source);
  // Whatever was saved lies beside the old name.
  saved_ = {};
  emit source_moved(from);
  emit edited();
}

void Document::replace_image(Image image) {
  image_ = std::move(image);
  emit image_replaced();
  announce(false);
  push(chain_, "Develop the camera RAW");
}

void Document::read_code_again() {
  announce(false);
  for (int step = 0; step < step_count(); ++step) {
    if (chain_[step].operation().runs_code()) emit step_changed(step);
  }
}

void Document::mark_saved() {
  saved_ = chain_;
  emit saved();
}

void Document::push(Chain chain, const QString& what, const QString& control) {
  chain = completed(std::move(chain));
  if (chain == chain_) return;
  try {
    check_chain_limits(chain);
  } catch (const Error& error) {
    emit refused(error.what());
    return;
  }
  const double pause_ms = now_ms() - std::exchange(last_change_ms_, now_ms());
  if (pause_ms > gesture_pause_ms && !button_held_) ++gesture_;
  continuous_ = !control.isEmpty();
  history_.push(new Change(*this, std::move(chain), what, control));
  continuous_ = false;
}

void Document::apply(const Chain& chain) {
  const Chain before = std::exchange(chain_, chain);
  has_broken_text_ = false;
  if (!continuous_) ++gesture_;
  const bool keeps_steps = std::ranges::equal(before, chain_, same_operation);
  std::vector<int> changed;
  for (int step = 0; keeps_steps && step < step_count(); ++step) {
    if (before[step] != chain_[step]) changed.push_back(step);
  }
  const bool changes_a_later_step =
      last_shown_ && !changed.empty() && changed.back() > *last_shown_;
  if (!keeps_steps || changes_a_later_step) last_shown_.reset();
  const bool is_gone = !selected_mask_.empty() && !mask_step(chain_, selected_mask_);
  // The tint would hide what the first slider does.
  const bool comes_into_use =
      tints_mask() && !is_in_use(before, selected_mask_) && is_in_use(chain_, selected_mask_);
  if (is_gone) selected_mask_.clear();
  if (comes_into_use) tints_mask_ = false;

  // The picture is asked for first, so that the panels catch up while it is rendered.
  announce(continuous_);
  if (!keeps_steps) emit steps_replaced();
  for (const int step : changed) emit step_changed(step);
  if (is_gone || comes_into_use) emit selection_changed();
  emit edited();
}

void Document::announce(bool continuous) {
  if (!image_.empty()) emit shown_changed(continuous);
}

QString Document::name_of_step(int step) const { return to_qt(chain_.at(step).operation().name); }

void Document::announce_loss(const std::function<bool(const Step&)>& survives) {
  if (2 * std::ranges::count_if(chain_, survives) < step_count()) emit chain_discarded(chain_);
}

void Document::set_chain(Chain chain, const QString& what) {
  announce_loss([&](const Step& step) { return std::ranges::count(chain, step) > 0; });
  push(std::move(chain), what);
}

void Document::type_chain(Chain chain) {
  // Typing another value loses no step.
  announce_loss([&](const Step& step) {
    return std::ranges::any_of(chain, std::bind_front(same_operation, std::cref(step)));
  });
  push(std::move(chain), "Edit the text", "text");
}

void Document::change(const std::function<Chain()>& edit, const QString& what,
                      const QString& control) try {
  push(edit(), what, control);
} catch (const Error& error) {
  emit refused(error.what());
}

void Document::add_step(const Operation& operation) {
  push(with_step_added(chain_, operation), "Add " + to_qt(operation.name));
}

void Document::remove_step(int step) {
  change([&] { return without_step(chain_, step); }, "Remove " + name_of_step(step));
}

void Document::move_step(int from, int to) {
  change([&] { return with_step_moved(chain_, from, to); }, "Move " + name_of_step(from));
}

void Document::duplicate_step(int step) {
  push(with_step_doubled(chain_, step), "Duplicate " + name_of_step(step));
}

void Document::reset_step(int step) {
  push(with_step_reset(chain_, step), "Reset " + name_of_step(step));
}

void Document::set_enabled(int step, bool enabled) {
  Chain chain = chain_;
  chain.at(step).enabled = enabled;
  push(std::move(chain), (enabled ? "Switch on " : "Switch off ") + name_of_step(step));
}

void Document::set_value(int step, std::size_t parameter, Value value) {
  const Parameter& row = chain_.at(step).parameters().at(parameter);
  const bool is_short = !row.is_file() && !std::holds_alternative<Grid>(value) &&
                        !std::holds_alternative<Strokes>(value) &&
                        !std::holds_alternative<Unset>(value);
  const bool is_slider = row.kind == ParameterKind::sliders;
  const QString what =
      capitalised(concat(chain_.at(step).operation().name, is_slider ? "" : concat(" ", row.name),
                         is_short ? concat(" ", value_text(row, value)) : ""));
  const bool dragged =
      std::holds_alternative<double>(value) || is_slider || row.kind == ParameterKind::curve;
  change([&] { return with_value(chain_, step, parameter, std::move(value)); }, what,
         dragged ? to_qt(concat(step, ".", parameter)) : QString());
}

Chain Document::shown_chain() const {
  if (preview_) return *preview_;
  if (tints_mask() && !last_shown_) return with_mask_tinted(chain_, selected_mask_);
  return last_shown_ ? up_to_step(chain_, *last_shown_) : Chain(chain_.begin(), chain_.end());
}

void Document::select_mask(const std::string& name) {
  const bool was_tinted = tints_mask();
  if (std::exchange(selected_mask_, name) == name) return;
  tints_mask_ = !is_in_use(chain_, name);
  emit selection_changed();
  if (was_tinted || tints_mask()) announce(false);
}

void Document::tint_mask(bool on) {
  if (selected_mask_.empty() || std::exchange(tints_mask_, on) == on) return;
  emit selection_changed();
  announce(false);
}

bool Document::shows_another_picture(int step) const {
  return step + 1 < step_count() || (step < step_count() && chain_[step].operation().makes_mask());
}

void Document::show_up_to(std::optional<int> step) {
  if (step && !shows_another_picture(*step)) step.reset();
  if (std::exchange(last_shown_, step) != step) announce(false);
}

void Document::set_preview(std::optional<Chain> chain) {
  if (!chain && !preview_) return;
  const bool continuous = chain && preview_;
  preview_ = std::move(chain);
  announce(continuous);
}

}  // namespace warplight
