#include "ui/chain/parameter_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>

#include "core/chain/chain_text.h"
#include "engine/editing/vocabulary.h"
#include "ui/chain/code_editors.h"
#include "ui/chain/curve_editor.h"
#include "ui/chain/grid_editor.h"
#include "ui/chain/image_editor.h"
#include "ui/chain/number_editor.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

QHBoxLayout* make_row(QWidget* editor) {
  auto* row = new QHBoxLayout(editor);
  row->setContentsMargins({});
  return row;
}

class ChoiceEditor final : public ParameterEditor {
 public:
  explicit ChoiceEditor(const Parameter& parameter) {
    for (const std::string_view choice : parameter.choices) box_->addItem(to_qt(choice));
    box_->setMinimumWidth(128);
    box_->setAccessibleName(to_qt(parameter.name));
    guard_wheel(box_);
    QHBoxLayout* row = make_row(this);
    row->addWidget(new QLabel(to_qt(title_of(parameter))), 1);
    row->addWidget(box_);
    connect(box_, &QComboBox::activated, this, [this](int index) { emit edited(Choice{index}); });
  }

  void show_value(const Value& value) override {
    const auto* choice = std::get_if<Choice>(&value);
    box_->setCurrentIndex(choice != nullptr ? choice->index : -1);
  }

 private:
  QComboBox* box_ = new QComboBox;
};

class ToggleEditor final : public ParameterEditor {
 public:
  explicit ToggleEditor(const Parameter& parameter)
      : box_(new QCheckBox(to_qt(title_of(parameter)))) {
    make_row(this)->addWidget(box_);
    connect(box_, &QCheckBox::clicked, this, [this](bool on) { emit edited(on); });
  }

  void show_value(const Value& value) override { box_->setChecked(value == Value(true)); }

 private:
  QCheckBox* box_;
};

/// A value that is typed as it is in a chain's text, and taken when the typing ends.
class TextEditor final : public ParameterEditor {
 public:
  TextEditor(const Parameter& parameter, const QString& hint) : parameter_(parameter) {
    line_->setPlaceholderText(hint);
    line_->setAccessibleName(to_qt(parameter.name));
    line_->setMaxLength(max_chain_bytes);
    line_->setFixedWidth(ImageEditor::control_width);
    guard_wheel(line_);
    error_->hide();
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setColumnStretch(0, 1);
    grid->addWidget(new QLabel(to_qt(title_of(parameter))), 0, 0);
    grid->addWidget(line_, 0, 1);
    grid->addWidget(error_, 1, 0, 1, 2);
    connect(line_, &QLineEdit::editingFinished, this, &TextEditor::read_line);
  }

  void show_value(const Value& value) override {
    // What is being typed, or still has to be put right, stays until the value itself changes.
    if (std::exchange(shown_, value) == value) return;
    // Laying out a long stroke takes longer than drawing it.
    is_behind_ = true;
    if (isVisible()) show_text();
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override {
    if (is_behind_) show_text();
  }

 private:
  void show_text() {
    is_behind_ = false;
    line_->setText(to_qt(value_text(parameter_, shown_)));
    line_->setCursorPosition(0);
    error_->hide();
  }

  void read_line() try {
    if (is_behind_) return;
    const Value value = parse_value(parameter_, line_->text().toStdString());
    if (value != shown_) emit edited(value);
    // The edit may have been refused.
    show_text();
  } catch (const Error& error) {
    error_->setText(error.what());
    error_->show();
  }

  const Parameter& parameter_;
  Value shown_;
  bool is_behind_ = false;
  QLineEdit* line_ = new QLineEdit;
  QLabel* error_ = make_paragraph("error");
};

ParameterEditor* editor_of_kind(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::number:
    case ParameterKind::integer:
    case ParameterKind::odd_integer:
      return new NumberEditor(parameter);
    case ParameterKind::choice:
      return new ChoiceEditor(parameter);
    case ParameterKind::toggle:
      return new ToggleEditor(parameter);
    case ParameterKind::image:
    case ParameterKind::cube_file:
    case ParameterKind::code_file:
    case ParameterKind::result:
      return new ImageEditor(parameter);
    case ParameterKind::new_name:
      return new TextEditor(parameter, "no name");
    case ParameterKind::strokes:
      return new TextEditor(parameter, "0.2,0.2 0.6,0.3");
    case ParameterKind::text:
      return new TextEditor(parameter, {});
    case ParameterKind::code:
      return make_code_button();
    case ParameterKind::sliders:
      return make_declared_sliders();
    case ParameterKind::curve:
      return new CurveEditor(parameter);
    case ParameterKind::grid:
      // A table can be neither empty nor typed in one go.
      if (parameter.initial.empty() || parameter.rows.high == 1)
        return new TextEditor(parameter, "not set");
      return new GridEditor(parameter);
  }
  Q_UNREACHABLE();
}

}  // namespace

void ParameterEditor::guard_wheel(QWidget* control) {
  control->setFocusPolicy(Qt::StrongFocus);
  control->installEventFilter(this);
}

bool ParameterEditor::eventFilter(QObject* watched, QEvent* event) {
  // A box would undo only its own typing.
  if (const auto* key =
          event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr) {
    return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
  }
  if (event->type() != QEvent::Wheel || qobject_cast<QWidget*>(watched)->hasFocus()) return false;
  event->ignore();
  return true;
}

ParameterEditor* make_parameter_editor(const Parameter& parameter) {
  ParameterEditor* editor = editor_of_kind(parameter);
  editor->setObjectName(to_qt(parameter.name));
  editor->setToolTip(
      to_qt(concat(parameter.help, "\n", parameter.name, "= takes ", allowed_text(parameter))));
  return editor;
}

}  // namespace warplight
