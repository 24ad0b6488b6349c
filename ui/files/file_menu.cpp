#include "ui/files/file_menu.h"

#include <QDateTime>
#include <QFileDialog>
#include <QToolBar>

#include "engine/editing/geometry.h"
#include "engine/editing/vocabulary.h"
#include "engine/files/chain_file.h"
#include "engine/raw/developing.h"
#include "ui/files/earlier_chains.h"
#include "ui/files/file_dialogs.h"
#include "ui/files/places.h"
#include "ui/menus.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

Size size_to_export(const Document& document) try {
  return result_size(document.chain(), picture_shape(document.image()));
} catch (const Error&) {
  return picture_shape(document.image()).size;  // The export will say what is wrong.
}

}  // namespace

FileMenu::FileMenu(Document& document, Opener& opener, ChainKeeper& keeper, Exporter& exporter,
                   BatchRunner& batch, const ShootPanel& shoot, QWidget* parent)
    : QMenu("&File", parent),
      document_(document),
      keeper_(keeper),
      exporter_(exporter),
      batch_(batch) {
  add_opening(opener);
  addSeparator();
  add_chain_files();
  addSeparator();
  export_ = add_item(this, "&Export…", {{"Ctrl+E"}}, [this, &shoot] {
    commit_typing();
    shoot.selected() != QStringList(document_.source()) ? export_many(shoot.selected())
                                                        : export_one();
  });
  connect(&shoot, &ShootPanel::export_wanted, export_, &QAction::trigger);
  add_item(this, "Export &many…", {{"Ctrl+B"}}, [this] { export_many({}); });
  addSeparator();
  add_item(this, "&Quit", {{"Ctrl+Q"}}, [parent] { parent->close(); });
}

void FileMenu::add_opening(Opener& opener) {
  open_ = add_item(this, "&Open…", {{"Ctrl+O"}}, [this, &opener] {
    opener.open(QFileDialog::getOpenFileName(parentWidget(), "Open an image",
                                             folder_of(document_.source()).path(), image_filter(),
                                             nullptr, QFileDialog::HideNameFilterDetails));
  });
  add_item(this, "Open the &built-in sample", {},
           [this, &opener] { opener.open(built_in_sample(exporter_.processing().backend)); });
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

void FileMenu::add_chain_files() {
  constexpr const char* filter = "Chains (*.chain)";
  add_item(this, "&Save the chain now", {{"Ctrl+S"}}, [this] { keeper_.save(); });
  add_item(this, "Save the chain &as…", {{"Ctrl+Shift+S"}}, [this] {
    keeper_.save_as(ask_where_to_save(parentWidget(), filter,
                                      folder_of(document_.source()).filePath("untitled.chain")));
  });
  add_item(this, "&Load a chain…", {{"Ctrl+L"}}, [this] {
    keeper_.load(QFileDialog::getOpenFileName(parentWidget(), "Load a chain",
                                              folder_of(document_.source()).path(), filter));
  });
  QMenu* earlier = addMenu("Go back to earlier e&dits");
  connect(earlier, &QMenu::aboutToShow, this, [this, earlier] { list_earlier_edits(earlier); });
}

void FileMenu::list_earlier_edits(QMenu* menu) {
  constexpr int widest = 420;
  menu->clear();
  for (const QFileInfo& file : earlier_chains(document_.source())) try {
      const Chain chain = load_chain(file.filePath().toStdString());
      QStringList titles;
      for (const Step& step : chain) titles.append(to_qt(title_of(step.operation())));
      add_item(menu,
               file.lastModified().toString("d MMM, HH:mm:ss") + "  ·  " +
                   fontMetrics().elidedText(titles.join(", "), Qt::ElideRight, widest),
               {}, [this, chain] { document_.set_chain(chain, "Go back to earlier edits"); });
    } catch (const Error& error) {
      menu->addAction(QString(error.what()).replace('&', "&&"))->setEnabled(false);
    }
  if (menu->isEmpty())
    menu->addAction("No edits of this image have been replaced")->setEnabled(false);
}

void FileMenu::export_one() {
  if (export_dialog_ == nullptr) export_dialog_ = new ExportDialog(parentWidget());
  const QString path = export_dialog_->ask(document_.source(), size_to_export(document_));
  if (!path.isEmpty()) exporter_.export_to(path, export_dialog_->output());
}

void FileMenu::export_many(const QStringList& selection) {
  commit_typing();
  if (batch_dialog_ == nullptr) batch_dialog_ = new BatchDialog(parentWidget());
  BatchDialog& dialog = *batch_dialog_;
  if (!dialog.ask(document_.source(), selection)) return;
  batch_.run(dialog.inputs(), dialog.folder(), dialog.output(), dialog.overwrites(),
             dialog.chain());
}

}  // namespace warplight
