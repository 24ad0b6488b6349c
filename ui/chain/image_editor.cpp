#include "ui/chain/image_editor.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>

#include "engine/editing/vocabulary.h"
#include "ui/qt_text.h"

namespace warplight {

ImageEditor::ImageEditor(const Parameter& parameter) : parameter_(parameter), list_(new QComboBox) {
  list_->setFixedWidth(control_width);
  list_->setAccessibleName(to_qt(parameter.name));
  guard_wheel(list_);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(new QLabel(to_qt(title_of(parameter))), 1);
  row->addWidget(list_);
  connect(list_, &QComboBox::activated, this, &ImageEditor::choose);
  fill_list();
}

void ImageEditor::show_value(const Value& value) {
  if (std::exchange(shown_, value) != value) fill_list();
}

void ImageEditor::show_names(const std::vector<std::string>& names) {
  const bool takes_names =
      parameter_.kind == ParameterKind::image || parameter_.kind == ParameterKind::result;
  if (takes_names && std::exchange(names_, names) != names) fill_list();
}

void ImageEditor::fill_list() {
  values_ = {Unset{}};
  // The newest is first.
  for (const std::string& name : names_) values_.emplace(values_.begin() + 1, Name{name});
  // A file, or a name that no earlier step gives.
  if (std::ranges::count(values_, shown_) == 0) values_.push_back(shown_);
  list_->clear();
  for (const Value& value : values_) {
    const QString text = to_qt(value_text(parameter_, value));
    const QString none = parameter_.name == "from" ? "the last step" : "none";
    list_->addItem(text.isEmpty() ? none : QFileInfo(text).fileName());
  }
  if (parameter_.is_file()) list_->addItem("Choose a file…");
  list_->setCurrentIndex(static_cast<int>(std::ranges::find(values_, shown_) - values_.begin()));
  const auto* file = std::get_if<File>(&shown_);
  list_->setToolTip(file != nullptr ? plain_tip(to_qt(file->path)) : QString());
}

void ImageEditor::choose(int index) {
  if (index < std::ssize(values_)) {
    emit edited(Value(values_[index]));
    return;
  }
  fill_list();
  const auto* file = std::get_if<File>(&shown_);
  const QString path = QFileDialog::getOpenFileName(
      window(), "Choose a file", file != nullptr ? to_qt(file->path) : QString(),
      parameter_.kind == ParameterKind::cube_file ? "Look-up tables (*.cube *.CUBE)" : "");
  if (!path.isEmpty()) emit edited(File{path.toStdString()});
}

}  // namespace warplight
