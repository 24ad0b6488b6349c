#pragma once

#include <QDir>

#include "ui/files/output_dialog.h"

namespace warplight {

class BatchDialog final : public OutputDialog {
 public:
  explicit BatchDialog(QWidget* parent);

  /// Whether it was accepted.
  /// With a `selection`, it starts on those images and their own edits.
  bool ask(const QString& source, const QStringList& selection = {});
  void accept() override;
  [[nodiscard]] QStringList inputs() const;
  [[nodiscard]] QString folder() const;
  [[nodiscard]] bool overwrites() const;
  [[nodiscard]] BatchChain chain() const;

 private:
  void set_inputs(const QStringList& paths);

  QLineEdit* inputs_;
  QLineEdit* folder_;
  QComboBox* chain_;
  QCheckBox* overwrite_;
  QStringList files_;  ///< Picked one by one, until the line is typed in.
  QDir base_;
};

}  // namespace warplight
