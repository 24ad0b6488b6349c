#include "ui/chain/step_card.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QStyle>
#include <QToolButton>
#include <algorithm>

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "engine/editing/vocabulary.h"
#include "engine/files/chain_file.h"
#include "ui/chain/parameter_editor.h"
#include "ui/chain/step_grip.h"
#include "ui/document.h"
#include "ui/menus.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

StepCard::StepCard(Document& document, int step, QWidget* parent)
    : QFrame(parent),
      document_(document),
      step_(step),
      shown_(document.chain().at(step)),
      grip_(new StepGrip),
      enabled_(new QCheckBox),
      links_(make_sign_button("@", "Show its input, mask, mix and name")),
      time_(make_elided_label("muted")),
      finding_(make_label("muted")),
      error_(make_paragraph("error")) {
  setProperty("role", "card");
  finding_->setObjectName("finding");
  finding_->setToolTip("What this step found in the image");
  finding_->hide();
  error_->setObjectName("error");
  error_->hide();
  body_ = make_editors();

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 4, 6, 8);
  column->addLayout(make_header());
  column->addWidget(error_);
  column->addWidget(finding_);
  column->addWidget(body_);
  for (QWidget* next = nextInFocusChain(); next != this; next = next->nextInFocusChain()) {
    const bool is_stop = (next->focusPolicy() & Qt::TabFocus) != 0 && next->focusProxy() == nullptr;
    if (is_stop && isAncestorOf(next)) controls_.push_back(next);
  }
  show_step(step);
}

QLayout* StepCard::make_header() {
  const Operation& operation = document_.chain().at(step_).operation();
  QFont bold = font();
  bold.setBold(true);
  enabled_->setFont(bold);
  enabled_->setObjectName("enabled");

  enabled_->setToolTip(to_qt(concat("<b>", operation.help, "</b><p>")) +
                       to_qt(operation.meaning).toHtmlEscaped());
  connect(enabled_, &QCheckBox::clicked, this,
          [this](bool on) { document_.set_enabled(step_, on); });
  time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  auto* row = new QHBoxLayout;
  row->setSpacing(0);
  row->addWidget(grip_);
  row->addWidget(enabled_);
  row->addWidget(time_, 1);
  QToolButton* more = make_sign_button("⋮", "More");
  QToolButton* remove = make_sign_button("×", "Remove");
  links_->setObjectName("links");
  links_->setCheckable(true);
  connect(links_, &QToolButton::toggled, this, [this] { show_step(step_); });
  row->addWidget(links_);
  row->addWidget(more);
  row->addWidget(remove);
  connect(grip_, &StepGrip::nudged, this, &StepCard::move_by);
  connect(more, &QToolButton::clicked, this,
          [this, more] { show_menu(more->mapToGlobal(more->rect().bottomLeft())); });
  connect(remove, &QToolButton::clicked, this, [this] { document_.remove_step(step_); });
  return row;
}

void StepCard::move_by(int places) {
  document_.move_step(step_, std::clamp(step_ + places, 0, document_.step_count() - 1));
}

void StepCard::contextMenuEvent(QContextMenuEvent* event) { show_menu(event->globalPos()); }

void StepCard::show_menu(QPoint place) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  const bool is_last = step_ + 1 == document_.step_count();
  add_switch(menu,
             shown_.operation().makes_mask() ? "&View this mask" : "&View the image up to here", {},
             document_.last_shown_step() == step_,
             [this](bool on) { document_.show_up_to(on ? std::optional(step_) : std::nullopt); })
      ->setEnabled(document_.shows_another_picture(step_) || document_.last_shown_step());
  if (shown_.operation().runs_code())
    add_item(menu, "&Show the code", {}, [this] { emit document_.code_wanted(step_); });
  add_item(menu, "&Reset", {}, [this] { document_.reset_step(step_); });
  add_item(menu, "&Duplicate", {}, [this] { document_.duplicate_step(step_); });
  add_item(menu, "Move &up", {}, [this] { move_by(-1); })->setEnabled(step_ > 0);
  add_item(menu, "Move do&wn", {}, [this] { move_by(1); })->setEnabled(!is_last);
  add_item(menu, "&Copy as text", {}, [this] {
    QGuiApplication::clipboard()->setText(to_qt(chain_line(with_absolute_paths({shown_}))));
  });
  menu->popup(place);
}

void StepCard::retire() {
  // A box that loses the focus reports its text.
  for (ParameterEditor* editor : editors_) editor->blockSignals(true);
  for (QMenu* menu : findChildren<QMenu*>()) menu->close();
  hide();
  deleteLater();  // One of its buttons may be the caller.
}

QWidget* StepCard::make_editors() {
  auto* body = new QWidget;
  auto* column = new QVBoxLayout(body);
  column->setContentsMargins({});
  for (const Parameter& parameter : document_.chain().at(step_).parameters()) {
    ParameterEditor* editor = make_parameter_editor(parameter);
    connect(editor, &ParameterEditor::edited, this,
            [this, index = editors_.size()](const Value& value) {
              document_.set_value(step_, index, value);
            });
    connect(editor, &ParameterEditor::code_wanted, this,
            [this] { emit document_.code_wanted(step_); });
    column->addWidget(editor);
    editors_.push_back(editor);
  }
  return body;
}

void StepCard::show_step(int index) {
  step_ = index;
  const Step& step = shown_ = document_.chain().at(index);
  enabled_->setChecked(step.enabled);
  enabled_->setText(to_qt(title_of(step)));
  if (!step.enabled) time_->clear();
  const bool follows_mask = index > 0 && document_.chain()[index - 1].operation().makes_mask() &&
                            !step.operation().makes_mask();
  bool shows_any = false;
  for (std::size_t i = 0; i < editors_.size(); ++i) {
    const Value& value = step.values()[i];
    const bool is_set = !std::holds_alternative<Unset>(value);
    const bool is_own = i < step.operation().parameters.size();
    // A step that is switched off still takes its input, and names it.
    const bool is_link = step.parameters()[i].kind >= ParameterKind::result;
    const bool is_shown =
        (step.enabled || is_link) &&
        (is_set ||
         (is_own ? step.enabled
                 : links_->isChecked() || (follows_mask && step.parameters()[i].name == "mask")));
    editors_[i]->show_value(value);
    editors_[i]->show_step(step);
    editors_[i]->setVisible(is_shown);
    shows_any |= is_shown;
  }
  body_->setVisible(shows_any);
}

void StepCard::show_links(bool is_used) {
  const std::vector<std::string> names = names_before(document_.chain(), step_);
  for (ParameterEditor* editor : editors_) editor->show_names(names);
  const bool was_used = std::exchange(is_used_, is_used || !shown_.enabled);
  if (was_used && is_used_) return;
  time_->setText(is_used_ ? "" : "not used");
  time_->setToolTip(is_used_ ? ""
                             : "Nothing in the result comes from this step, so it does not run");
}

void StepCard::show_time(std::optional<double> ms, const QString& explanation) {
  if (!is_used_) return;
  time_->setText(ms ? ms_text(*ms) : "fused");
  time_->setToolTip(explanation);
}

void StepCard::show_finding(std::optional<float> level) {
  finding_->setText(level ? "Found level " + QString::number(*level) : QString());
  finding_->setVisible(level.has_value());
}

bool StepCard::wants_histogram() const {
  return document_.chain().at(step_).enabled &&
         std::ranges::any_of(editors_, &ParameterEditor::wants_histogram);
}

void StepCard::show_histogram(const Histogram& histogram) {
  for (ParameterEditor* editor : editors_) editor->show_histogram(histogram);
}

void StepCard::set_picked(bool picked) {
  if (property("picked").toBool() == picked) return;
  setProperty("picked", picked);
  style()->polish(this);
  update();
}

void StepCard::show_error(const QString& message) {
  if (message == error_->text()) return;
  error_->setText(message);
  error_->setVisible(!message.isEmpty());
  setProperty("failed", !message.isEmpty());
  style()->polish(this);
  update();
}

}  // namespace warplight
