#include "ui/docks.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QScreen>

#include "ui/files/places.h"
#include "ui/menus.h"

namespace warplight {

void Docks::add(const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
  auto* dock = docks_.emplace_back(new QDockWidget(title));
  dock->setObjectName(title);
  dock->setWidget(panel);
  window_.addDockWidget(area, dock);
}

void Docks::restore(QMenu* menu) {
  constexpr QSize preferred_size{1440, 900};
  window_.resize(preferred_size.boundedTo(window_.screen()->availableSize() * 0.95));
  first_layout_ = window_.saveState();
  window_.restoreGeometry(settings().value("geometry").toByteArray());
  window_.restoreState(settings().value("layout").toByteArray());
  int function_key = 6;
  for (const QDockWidget* dock : docks_) {
    dock->toggleViewAction()->setShortcut({"F" + QString::number(++function_key)});
    menu->addAction(dock->toggleViewAction());
  }
  add_item(menu, "Reset the &layout", {}, [this] { window_.restoreState(first_layout_); });
}

void Docks::remember() const {
  QSettings kept = settings();
  kept.setValue("geometry", window_.saveGeometry());
  kept.setValue("layout", window_.saveState());
}

}  // namespace warplight
