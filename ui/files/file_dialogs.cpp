#include "ui/files/file_dialogs.h"

#include <QFileDialog>

#include "engine/files/image_file.h"
#include "ui/qt_text.h"

namespace warplight {

QString image_filter() {
  const QString names = to_qt("*." + join(readable_extensions(), " *."));
  return "Images (" + names + ' ' + names.toUpper() + ");;All files (*)";
}

QString ask_where_to_save(QWidget* parent, const QString& filter, const QString& suggestion) {
  QFileDialog dialog(parent, "Save as", suggestion, filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(QFileInfo(suggestion).completeSuffix());
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

}  // namespace warplight
