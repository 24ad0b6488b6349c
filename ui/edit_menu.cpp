#include "ui/edit_menu.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QUrl>

#include "core/chain/chain_text.h"
#include "engine/editing/rearranging.h"
#include "engine/files/chain_file.h"
#include "engine/reports/programs.h"
#include "ui/files/places.h"
#include "ui/menus.h"
#include "ui/qt_text.h"

namespace warplight {

EditMenu::EditMenu(Document& document, Opener& opener, Exporter& exporter, Banners& banners,
                   QToolBar* bar, QWidget* parent)
    : QMenu("&Edit", parent), document_(document), opener_(opener), banners_(banners) {
  add_history(bar);
  addSeparator();
  add_item(this, "&Copy the result", {{"Ctrl+C"}}, [&] { exporter.copy_to_clipboard(); });
  add_item(this, "&Paste an image or steps", {{"Ctrl+V"}}, [this] { paste(); });
  addSeparator();
  add_item(this, "Copy the c&hain", {{"Ctrl+Shift+C"}},
           [this] { copy(chain_document(with_absolute_paths(document_.chain())), "the chain"); });
  add_item(this, "Paste as the &whole chain", {{"Ctrl+Shift+V"}}, [this] { paste_steps({}); });
  add_item(this, "Copy as a command &line", {{"Ctrl+Shift+L"}},
           [this] { copy_as(as_command_line, "the command line"); });
  add_item(this, "Copy as P&ython", {}, [this] { copy_as(as_python, "a Python program"); });
  add_item(this, "Copy &as C++", {}, [this] { copy_as(as_cpp, "a C++ program"); });
  add_item(this, "Remove &every step", {},
           [this] { document_.set_chain(with_steps(document_.chain(), {}), "Remove every step"); });
}

void EditMenu::add_history(QToolBar* bar) {
  QUndoStack& history = document_.history();
  QAction* undo = add_item(this, "&Undo", {{"Ctrl+Z"}}, [&] { history.undo(); });
  QAction* redo = add_item(this, "&Redo", {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}}, [&] { history.redo(); });
  for (QAction* item : {undo, redo}) {
    item->setEnabled(false);
    add_to_bar(bar, item->text().mid(1), item, Qt::ToolButtonIconOnly);
  }
  connect(&history, &QUndoStack::canUndoChanged, undo, &QAction::setEnabled);
  connect(&history, &QUndoStack::canRedoChanged, redo, &QAction::setEnabled);
}

void EditMenu::copy(const std::string& text, const QString& what) {
  QGuiApplication::clipboard()->setText(to_qt(text));
  banners_.news.mention("Copied " + what);
}

void EditMenu::copy_as(std::string (*written)(const Errand&), const QString& what) try {
  copy(written({document_.source().toStdString(), document_.chain(),
                export_name_for(document_.source()).toStdString() + ".png"}),
       what);
} catch (const Error& error) {
  banners_.error.say("Nothing was copied: " + QString(error.what()));
}

void EditMenu::paste_steps(Chain kept) try {
  const Chain pasted = parse_chain(QGuiApplication::clipboard()->text().toStdString());
  if (pasted.empty()) throw Error("the clipboard holds no steps");
  kept = followed_by(std::move(kept), pasted);
  std::ranges::copy(pasted.opening_comments, std::back_inserter(kept.opening_comments));
  std::ranges::copy(pasted.closing_comments, std::back_inserter(kept.closing_comments));
  banners_.error.say({});
  document_.set_chain(std::move(kept), "Paste steps");
} catch (const Error& error) {
  banners_.error.say("Nothing was pasted: " + QString(error.what()));
}

void EditMenu::paste() {
  const QMimeData* held = QGuiApplication::clipboard()->mimeData();
  const QString file = held != nullptr ? held->urls().value(0).toLocalFile() : QString();
  if (!file.isEmpty()) return opener_.open(file);
  if (held != nullptr && held->hasImage()) {
    return opener_.open_pasted(qvariant_cast<QImage>(held->imageData()));
  }
  paste_steps(document_.chain());
}

}  // namespace warplight
