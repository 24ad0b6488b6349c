#pragma once

#include "ui/files/output_dialog.h"

namespace warplight {

class ExportDialog final : public OutputDialog {
 public:
  explicit ExportDialog(QWidget* parent);

  /// The path, or nothing if it is cancelled.
  QString ask(const QString& source, Size result);
  void accept() override;

 private:
  [[nodiscard]] QString path() const;

  QLineEdit* path_;
  QString source_;
};

}  // namespace warplight
