#include "ui/files/export_dialog.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>

#include "engine/raw/recognition.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

/// The format that a name's extension stands for. Empty if there is none.
QString format_of(const QString& path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  if (std::ranges::count(writable_extensions(), suffix.toStdString()) == 0) return {};
  return QMap<QString, QString>{{"jpeg", "jpg"}, {"tiff", "tif"}, {"ppm", "pnm"}, {"pgm", "pnm"}}
      .value(suffix, suffix);
}

}  // namespace

ExportDialog::ExportDialog(QWidget* parent) : OutputDialog("Export", "Export", parent) {
  const auto browse = [this] {
    const QString picked = QFileDialog::getSaveFileName(
        this, "Export as", path(),
        to_qt(concat("Images (*.", join(writable_extensions(), " *."), ")")), nullptr,
        QFileDialog::DontConfirmOverwrite);
    if (!picked.isEmpty()) path_->setText(picked);
  };
  path_ = add_path("F&ile", {{"Browse…", browse}});
  connect(path_, &QLineEdit::textChanged, this, [this](const QString& text) {
    if (!format_of(text).isEmpty()) format_->setCurrentIndex(format_->findData(format_of(text)));
  });
  connect(format_, &QComboBox::activated, this, [this] {
    QString text = path_->text();
    if (!format_of(text).isEmpty()) text.truncate(text.lastIndexOf('.'));
    path_->setText(text + '.' + format_->currentData().toString());
  });
}

QString ExportDialog::path() const {
  const QString typed = typed_path(folder_of(source_), path_->text());
  return format_of(typed).isEmpty() ? typed + '.' + format_->currentData().toString() : typed;
}

QString ExportDialog::ask(const QString& source, Size result) {
  const bool is_first = source_.isEmpty();
  if (std::exchange(source_, source) != source) {
    const QString own = names_camera_raw(source.toStdString()) ? "jpg" : format_of(source);
    path_->setText(export_name_for(source) + '.' +
                   (is_first && !own.isEmpty() ? own : format_->currentData().toString()));
  }
  set_result_size(result);
  path_->setFocus();
  path_->selectAll();
  return exec() == Accepted ? path() : QString();
}

void ExportDialog::accept() try {
  if (QFileInfo(path_->text()).fileName().isEmpty()) return refuse("Give the file a name.");
  check_output_path(path().toStdString());
  static_cast<void>(output());
  const QFileInfo file(path());
  if (is_same_file(path(), source_))
    return refuse("That is the image itself. Choose another name.");
  QMessageBox question(QMessageBox::Question, "Export", file.fileName() + " exists. Replace it?",
                       QMessageBox::Yes | QMessageBox::No, this);
  question.setTextFormat(Qt::PlainText);
  if (!file.exists() || question.exec() == QMessageBox::Yes) QDialog::accept();
} catch (const Error& error) {
  refuse(capitalised(error.what()));
}

}  // namespace warplight
