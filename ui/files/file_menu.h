#pragma once

#include <QMenu>

#include "ui/files/batch_dialog.h"
#include "ui/files/export_dialog.h"
#include "ui/files/opener.h"

class QToolBar;

namespace warplight {

class FileMenu : public QMenu {
 public:
  FileMenu(Document& document, Opener& opener, ChainKeeper& keeper, Exporter& exporter,
           QToolBar* bar, QWidget* parent);

  /// Of the whole chain's result, for the export dialog.
  void set_result_size(Size size) { result_size_ = size; }

 private:
  void add_opening(Opener& opener, QToolBar* bar);
  void add_chain_files(ChainKeeper& keeper, QToolBar* bar);
  void add_exports(Exporter& exporter, QToolBar* bar);

  Document& document_;
  Size result_size_;
  ExportDialog* export_dialog_ = nullptr;
  BatchDialog* batch_dialog_ = nullptr;
};

}  // namespace warplight
