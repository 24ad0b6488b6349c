#pragma once

#include <QDialog>

#include "ui/files/exporter.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace warplight {

/// What the export and the batch dialogs share: format, quality, colours, depth, size and metadata.
/// It keeps its settings from one use to the next.
class OutputDialog : public QDialog {
 public:
  [[nodiscard]] Output output() const;

 protected:
  struct Browse {
    QString text;
    std::function<void()> action;
  };

  OutputDialog(const QString& title, const QString& verb, QWidget* parent);

  /// Above the shared rows.
  QLineEdit* add_path(const QString& label, const std::vector<Browse>& buttons);
  /// Shown in the dialog, which stays open.
  void refuse(const QString& why);
  /// What a width or a height starts from.
  void set_result_size(Size size);

  QFormLayout* form_;
  QComboBox* format_;

 private:
  void refresh();
  void set_for_the_web();

  QSpinBox* quality_;
  QComboBox* depth_;
  QComboBox* colours_;
  QSpinBox* max_kb_;
  QComboBox* side_;
  QSpinBox* length_;
  QCheckBox* metadata_;
  QCheckBox* private_;
  QLabel* refusal_;
  Size result_{2048, 2048};
  int paths_ = 0;
};

}  // namespace warplight
