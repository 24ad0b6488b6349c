#pragma once

#include <QMenu>

#include "ui/files/batch_dialog.h"
#include "ui/files/batch_runner.h"
#include "ui/files/export_dialog.h"
#include "ui/files/opener.h"

class QToolBar;

namespace warplight {

class FileMenu : public QMenu {
 public:
  FileMenu(Document& document, Opener& opener, ChainKeeper& keeper, Exporter& exporter,
           BatchRunner& batch, QToolBar* bar, QWidget* parent);

 private:
  void add_opening(Opener& opener, QToolBar* bar);
  void add_chain_files(ChainKeeper& keeper, QToolBar* bar);
  void add_exports(Exporter& exporter, BatchRunner& batch, QToolBar* bar);

  Document& document_;
  ExportDialog* export_dialog_ = nullptr;
  BatchDialog* batch_dialog_ = nullptr;
};

}  // namespace warplight
