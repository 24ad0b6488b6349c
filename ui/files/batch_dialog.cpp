#include "ui/files/batch_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

#include "ui/files/file_dialogs.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"

namespace warplight {

BatchDialog::BatchDialog(QWidget* parent)
    : OutputDialog("Export many images", "Export", parent),
      chain_(new QComboBox),
      overwrite_(new QCheckBox("&Replace files of the same name that are already in that folder")) {
  const auto pick_folder = [this] {
    const QString folder =
        QFileDialog::getExistingDirectory(this, "A folder of images", base_.path());
    if (!folder.isEmpty()) set_inputs({folder});
  };
  const auto pick_files = [this] {
    const QStringList files = QFileDialog::getOpenFileNames(
        this, "Images", base_.path(), image_filter(), nullptr, QFileDialog::HideNameFilterDetails);
    if (!files.isEmpty()) set_inputs(files);
  };
  const auto pick_output = [this] {
    const QString picked =
        QFileDialog::getExistingDirectory(this, "A folder for the results", base_.path());
    if (!picked.isEmpty()) folder_->setText(picked);
  };
  inputs_ = add_path("&Images", {{"Folder…", pick_folder}, {"Files…", pick_files}});
  folder_ = add_path("In&to", {{"Browse…", pick_output}});
  chain_->addItems({"This look, without its crop, turns, retouching, and brushed or polygon masks",
                    "Every step of the open image's chain", "Each image's own edits"});
  chain_->setObjectName("Chain");
  chain_->setAccessibleName("Chain");
  form_->insertRow(2, "&Edits", chain_);
  setTabOrder(format_, chain_);
  setTabOrder(chain_, format_);
  format_->insertItem(0, "Each image's own, and JPEG for a RAW", QString());
  format_->setCurrentIndex(0);
  form_->addRow({}, overwrite_);
  connect(inputs_, &QLineEdit::textEdited, this, [this] { files_.clear(); });
}

void BatchDialog::set_inputs(const QStringList& paths) {
  const QFileInfo first(paths.front());
  files_ = paths.size() > 1 ? paths : QStringList();
  inputs_->setText(paths.size() > 1 ? to_qt(counted(paths.size(), "file")) + " in " + first.path()
                                    : paths.front());
  folder_->setText((first.isDir() ? first.filePath() : first.path()) + "/edited");
}

bool BatchDialog::ask(const QString& source, const QStringList& selection) {
  const QDir folder = folder_of(source);
  if (std::exchange(base_, folder) != folder || inputs_->text().isEmpty()) {
    set_inputs({folder.absolutePath()});
  }
  if (!selection.isEmpty()) {
    const QString results = folder_->text();
    set_inputs(selection);
    folder_->setText(results);
    chain_->setCurrentIndex(static_cast<int>(BatchChain::saved));
  }
  inputs_->setFocus();
  inputs_->selectAll();
  return exec() == Accepted;
}

QStringList BatchDialog::inputs() const {
  return files_.isEmpty() ? QStringList(typed_path(base_, inputs_->text())) : files_;
}

QString BatchDialog::folder() const { return typed_path(base_, folder_->text()); }

BatchChain BatchDialog::chain() const { return static_cast<BatchChain>(chain_->currentIndex()); }

bool BatchDialog::overwrites() const { return overwrite_->isChecked(); }

void BatchDialog::accept() try {
  static_cast<void>(output());
  const QFileInfo first(inputs().front());
  if (!first.exists()) return refuse("There is no " + first.filePath());
  if (is_same_file(folder(), first.isDir() ? first.filePath() : first.path())) {
    return refuse("The results would lie among the images. Choose another folder.");
  }
  QDialog::accept();
} catch (const Error& error) {
  refuse(capitalised(error.what()));
}

}  // namespace warplight
