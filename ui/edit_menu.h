#pragma once

#include <QMenu>

#include "ui/files/exporter.h"
#include "ui/files/opener.h"

class QToolBar;

namespace warplight {

/// Undo, redo and the clipboard.
class EditMenu : public QMenu {
 public:
  EditMenu(Document& document, Opener& opener, Exporter& exporter, Banners& banners, QToolBar* bar,
           QWidget* parent);

 private:
  void add_history(QToolBar* bar);
  void copy(const std::string& text, const QString& what);
  /// After the steps that are `kept`.
  void paste_steps(Chain kept);
  void copy_as(std::string (*written)(const struct Errand&), const QString& what);
  void paste();

  Document& document_;
  Opener& opener_;
  Banners& banners_;
};

}  // namespace warplight
