#include "ui/files/file_menu.h"

#include <QFileDialog>
#include <QToolBar>

#include "engine/editing/editing.h"
#include "ui/files/file_dialogs.h"
#include "ui/files/places.h"
#include "ui/menus.h"

namespace warplight {
namespace {

Size size_to_export(const Document& document) try {
  return result_size(document.chain(), document.image().shape());
} catch (const Error&) {
  return document.image().shape().size;  // The export will say what is wrong.
}

}  // namespace

FileMenu::FileMenu(Document& document, Opener& opener, ChainKeeper& keeper, Exporter& exporter,
                   BatchRunner& batch, QToolBar* bar, QWidget* parent)
    : QMenu("&File", parent), document_(document) {
  add_opening(opener, bar);
  addSeparator();
  add_chain_files(keeper, bar);
  addSeparator();
  add_exports(exporter, batch, bar);
  addSeparator();
  add_item(this, "&Quit", {{"Ctrl+Q"}}, [parent] { parent->close(); });
}

void FileMenu::add_opening(Opener& opener, QToolBar* bar) {
  add_to_bar(bar, "Open", add_item(this, "&Open…", {{"Ctrl+O"}}, [this, &opener] {
               opener.open(QFileDialog::getOpenFileName(
                   parentWidget(), "Open an image", folder_of(document_.source()).path(),
                   image_filter(), nullptr, QFileDialog::HideNameFilterDetails));
             }));
  QMenu* recent = addMenu("Open &recent");
  connect(recent, &QMenu::aboutToShow, this, [recent, &opener] {
    recent->clear();
    for (const QString& path : Opener::recent()) {
      add_item(recent, QString(path).replace('&', "&&"), {},
               [path, &opener] { opener.open(path); });
    }
    if (recent->isEmpty()) recent->addAction("No image has been opened yet")->setEnabled(false);
  });
  add_item(this, "&Next image", {{"Ctrl+PgDown"}, {"N"}}, [&] { opener.step(1); });
  add_item(this, "&Previous image", {{"Ctrl+PgUp"}, {"P"}}, [&] { opener.step(-1); });
  QAction* keep = add_switch(this, "&Keep the chain for the next image", {}, false,
                             [&](bool on) { opener.set_keeps_chain(on); });
  connect(this, &QMenu::aboutToShow, keep,
          [keep, &opener] { keep->setChecked(opener.keeps_chain()); });
}

void FileMenu::add_chain_files(ChainKeeper& keeper, QToolBar* bar) {
  constexpr const char* filter = "Chains (*.chain)";
  add_to_bar(bar, "Save", add_item(this, "&Save the chain", {{"Ctrl+S"}}, [&] { keeper.save(); }));
  add_item(this, "Save the chain &as…", {{"Ctrl+Shift+S"}}, [this, &keeper] {
    keeper.save_as(ask_where_to_save(parentWidget(), filter,
                                     folder_of(document_.source()).filePath("untitled.chain")));
  });
  add_item(this, "&Load a chain…", {{"Ctrl+L"}}, [this, &keeper] {
    keeper.load(QFileDialog::getOpenFileName(parentWidget(), "Load a chain",
                                             folder_of(document_.source()).path(), filter));
  });
}

void FileMenu::add_exports(Exporter& exporter, BatchRunner& batch, QToolBar* bar) {
  add_to_bar(bar, "Export", add_item(this, "&Export…", {{"Ctrl+E"}}, [this, &exporter] {
               commit_typing();
               if (export_dialog_ == nullptr) export_dialog_ = new ExportDialog(parentWidget());
               const QString path =
                   export_dialog_->ask(document_.source(), size_to_export(document_));
               if (!path.isEmpty()) exporter.export_to(path, export_dialog_->output());
             }));
  add_item(this, "Apply to &many…", {{"Ctrl+B"}}, [this, &batch] {
    commit_typing();
    if (batch_dialog_ == nullptr) batch_dialog_ = new BatchDialog(parentWidget());
    if (!batch_dialog_->ask(document_.source())) return;
    batch.run(batch_dialog_->inputs(), batch_dialog_->folder(), batch_dialog_->output(),
              batch_dialog_->overwrites(), batch_dialog_->chain());
  });
}

}  // namespace warplight
