#include "ui/help_menu.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QMenuBar>
#include <QMessageBox>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "engine/reports/machine.h"
#include "ui/menus.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

void list_keys(QTreeWidget* list, const QMenuBar& bar) {
  for (const QAction* menu : bar.actions()) {
    auto* group = new QTreeWidgetItem(list, {menu->text().remove('&')});
    for (const QAction* item : QMenu::menuInAction(menu)->actions()) {
      if (item->shortcuts().isEmpty()) continue;
      new QTreeWidgetItem(group,
                          {item->text().remove('&').remove("…"),
                           QKeySequence::listToString(item->shortcuts()).replace(";", " or")});
    }
    group->setHidden(group->childCount() == 0);
  }
  auto* canvas = new QTreeWidgetItem(list, {"On the canvas"});
  for (const QStringList& row : QList<QStringList>{
           {"Zoom about the cursor", "Wheel or pinch"},
           {"Fit or 100%", "Double-click"},
           {"Pan, or move the crop", "Drag or arrows"},
           {"Move the probe, or size the crop", "Shift+arrows"},
           {"Move the wipe", "Ctrl+arrows"},
           {"Pan while a tool is in use", "Drag with the right or the middle button"},
           {"Size the brush", "[ and ]"},
           {"Delete the mask", "Del"},
           {"Apply the crop, place a mask, or click at the probe", "Enter"}}) {
    new QTreeWidgetItem(canvas, row);
  }
}

void show_shortcuts(QMenuBar* bar) {
  auto* dialog = new QDialog(bar->window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Shortcuts");
  auto* list = new QTreeWidget;
  list->setAccessibleName("Shortcuts");
  list->setHeaderLabels({"To", "Press"});
  list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list_keys(list, *bar);
  list->expandAll();
  auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(close, &QDialogButtonBox::rejected, dialog, &QDialog::close);
  make_column(dialog, {list, close})->setContentsMargins(8, 8, 8, 8);
  dialog->resize(540, 620);
  dialog->show();
}

}  // namespace

void add_help_menu(QMenuBar* bar) {
  QMenu* menu = bar->addMenu("&Help");
  add_item(menu, "&Shortcuts", {{"F1"}}, [bar] { show_shortcuts(bar); });
  add_item(menu, "&About Warplight", {}, [bar] {
    QMessageBox::about(
        bar->window(), "About Warplight",
        "An image editor that shows what every edit costs.\n\n" + to_qt(describe_machine().build));
  });
}

}  // namespace warplight
