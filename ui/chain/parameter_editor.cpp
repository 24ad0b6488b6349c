#include "ui/chain/parameter_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "ui/chain/curve_editor.h"
#include "ui/chain/grid_editor.h"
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
    row->addWidget(new QLabel(to_qt(parameter.name)), 1);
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
  explicit ToggleEditor(const Parameter& parameter) : box_(new QCheckBox(to_qt(parameter.name))) {
    make_row(this)->addWidget(box_);
    connect(box_, &QCheckBox::clicked, this, [this](bool on) { emit edited(on); });
  }

  void show_value(const Value& value) override { box_->setChecked(value == Value(true)); }

 private:
  QCheckBox* box_;
};

class FileEditor final : public ParameterEditor {
 public:
  FileEditor(const Parameter& parameter, const QString& filter) {
    choose_->setFixedWidth(button_width);
    choose_->setAccessibleName(to_qt(parameter.name));
    QHBoxLayout* row = make_row(this);
    row->addWidget(new QLabel(to_qt(parameter.name)), 1);
    row->addWidget(clear_);
    row->addWidget(choose_);
    connect(clear_, &QToolButton::clicked, this, [this] { emit edited(Unset{}); });
    connect(choose_, &QPushButton::clicked, this, [this, filter] {
      const QString path = QFileDialog::getOpenFileName(window(), "Choose a file", path_, filter);
      if (!path.isEmpty()) emit edited(File{path.toStdString()});
    });
  }

  void show_value(const Value& value) override {
    const auto* file = std::get_if<File>(&value);
    path_ = file != nullptr ? to_qt(file->path) : QString();
    const QString name = path_.isEmpty() ? "Choose…" : QFileInfo(path_).fileName();
    choose_->setText(
        fontMetrics().elidedText(name, Qt::ElideMiddle, button_width - 16).replace('&', "&&"));
    choose_->setToolTip(plain_tip(path_));
    clear_->setVisible(file != nullptr);
  }

 private:
  static constexpr int button_width = 160;

  QPushButton* choose_ = new QPushButton;
  QToolButton* clear_ = make_sign_button("×", "Use no file");
  QString path_;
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
    case ParameterKind::image_file:
      return new FileEditor(parameter, {});
    case ParameterKind::cube_file:
      return new FileEditor(parameter, "Look-up tables (*.cube *.CUBE)");
    case ParameterKind::curve:
      return new CurveEditor(parameter);
    case ParameterKind::grid:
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
  editor->setToolTip(to_qt(concat(parameter.help, "\nTakes ", allowed_text(parameter))));
  return editor;
}

}  // namespace warplight
