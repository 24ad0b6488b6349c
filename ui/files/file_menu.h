#pragma once

#include <QMenu>

#include "ui/files/batch_dialog.h"
#include "ui/files/batch_runner.h"
#include "ui/files/export_dialog.h"
#include "ui/files/shoot_panel.h"

namespace warplight {

class FileMenu : public QMenu {
 public:
  FileMenu(Document& document, Opener& opener, ChainKeeper& keeper, Exporter& exporter,
           BatchRunner& batch, const ShootPanel& shoot, QWidget* parent);

  [[nodiscard]] QAction* open_item() const { return open_; }
  [[nodiscard]] QAction* export_item() const { return export_; }

 private:
  void add_opening(Opener& opener);
  void add_chain_files();
  void list_earlier_edits(QMenu* menu);
  void export_one();
  /// Without a selection, it starts on the folder.
  void export_many(const QStringList& selection);

  Document& document_;
  ChainKeeper& keeper_;
  Exporter& exporter_;
  BatchRunner& batch_;
  QAction* open_ = nullptr;
  QAction* export_ = nullptr;
  ExportDialog* export_dialog_ = nullptr;
  BatchDialog* batch_dialog_ = nullptr;
};

}  // namespace warplight
