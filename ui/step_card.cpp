#include "ui/step_card.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QStyle>
#include <QToolButton>
#include <algorithm>

#include "ui/document.h"
#include "ui/parameter_editor.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

QToolButton* add_button(QLayout* row, const char* sign, const char* purpose) {
  auto* button = new QToolButton;
  button->setText(sign);
  button->setObjectName(purpose);
  button->setToolTip(purpose);
  button->setAccessibleName(purpose);
  button->setAutoRaise(true);
  button->setFixedSize(20, 20);
  row->addWidget(button);
  return button;
}

}  // namespace

StepCard::StepCard(Document& document, int step)
    : document_(document),
      step_(step),
      enabled_(new QCheckBox),
      time_(make_label("muted")),
      finding_(make_label("muted")),
      error_(make_label("error")) {
  setProperty("role", "card");
  finding_->setObjectName("finding");
  finding_->setToolTip("What this step found in the image");
  finding_->hide();
  error_->setObjectName("error");
  error_->setWordWrap(true);
  error_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  error_->hide();
  body_ = make_editors();

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 6, 8, 8);
  column->addLayout(make_header());
  column->addWidget(error_);
  column->addWidget(finding_);
  column->addWidget(body_);
  refresh();
}

QLayout* StepCard::make_header() {
  const Operation& operation = document_.chain().at(step_).operation();
  QFont bold = font();
  bold.setBold(true);
  enabled_->setFont(bold);
  enabled_->setObjectName("enabled");
  enabled_->setText(capitalised(operation.name));
  enabled_->setToolTip(to_qt(concat("<b>", operation.help, "</b><p>")) +
                       to_qt(operation.meaning).toHtmlEscaped());
  connect(enabled_, &QCheckBox::clicked, this,
          [this](bool on) { document_.set_enabled(step_, on); });
  time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  time_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  time_->setIndent(4);

  auto* row = new QHBoxLayout;
  row->setSpacing(0);
  row->addWidget(enabled_);
  row->addWidget(time_, 1);
  const auto add_move = [&](const char* sign, const char* purpose, int to) {
    QToolButton* button = add_button(row, sign, purpose);
    button->setEnabled(to >= 0 && to < document_.step_count());
    connect(button, &QToolButton::clicked, this, [this, to] { document_.swap_steps(step_, to); });
  };
  add_move("↑", "Move up", step_ - 1);
  add_move("↓", "Move down", step_ + 1);
  connect(add_button(row, "×", "Remove"), &QToolButton::clicked, this,
          [this] { document_.remove_step(step_); });
  return row;
}

QWidget* StepCard::make_editors() {
  auto* body = new QWidget;
  auto* column = new QVBoxLayout(body);
  column->setContentsMargins({});
  for (const Parameter& parameter : document_.chain().at(step_).operation().parameters) {
    ParameterEditor* editor = make_parameter_editor(parameter);
    connect(editor, &ParameterEditor::edited, this,
            [this, index = editors_.size()](const Value& value) {
              document_.set_value(step_, index, value);
            });
    column->addWidget(editor);
    editors_.push_back(editor);
  }
  return body;
}

void StepCard::refresh() {
  const Step& step = document_.chain().at(step_);
  enabled_->setChecked(step.enabled);
  body_->setVisible(step.enabled && !editors_.empty());
  if (!step.enabled) time_->clear();
  for (std::size_t i = 0; i < editors_.size(); ++i) editors_[i]->show_value(step.values()[i]);
}

void StepCard::show_time(double ms, bool fused) {
  time_->setText(fused ? "(" + ms_text(ms) + ")" : ms_text(ms));
  time_->setToolTip(fused ? "The time of the pass that this step shares with its neighbours"
                          : "The time of this step's pass");
}

void StepCard::show_finding(std::optional<float> level) {
  finding_->setText(level ? "level " + QString::number(*level) : QString());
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
