#include "ui/file_dialogs.h"

#include <QFileDialog>

#include "engine/image_file.h"
#include "ui/qt_text.h"

namespace warplight {

QString ask_image_to_open(QWidget* parent, const QString& source) {
  // No filter: an image is recognised by its content, whatever its name.
  return QFileDialog::getOpenFileName(parent, "Open an image", QFileInfo(source).absolutePath());
}

QString ask_where_to_export(QWidget* parent, const QString& source) {
  const QFileInfo file(source);
  QFileDialog dialog(parent, "Export the result", file.absolutePath(),
                     to_qt(concat("Images (*.", join(writable_extensions(), " *."), ")")));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("png");
  dialog.selectFile((file.exists() ? file.completeBaseName() : "sample") + "-edited.png");
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

}  // namespace warplight
