#include "ui/file_dialogs.h"

#include <QFileDialog>

#include "engine/image_file.h"
#include "ui/qt_text.h"

namespace warplight {

QString ask_image_to_open(QWidget* parent, const QString& source) {
  // No filter: an image is recognised by its content, whatever its name.
  return QFileDialog::getOpenFileName(parent, "Open an image", QFileInfo(source).absolutePath());
}

QString ask_where_to_save(QWidget* parent, const QString& filter, const QString& suggestion) {
  QFileDialog dialog(parent, "Save as", suggestion, filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(QFileInfo(suggestion).completeSuffix());
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString ask_where_to_export(QWidget* parent, const QString& source) {
  const QFileInfo file(source);
  return ask_where_to_save(
      parent, to_qt(concat("Images (*.", join(writable_extensions(), " *."), ")")),
      file.dir().filePath((file.exists() ? file.baseName() : "sample") + "-edited.png"));
}

}  // namespace warplight
