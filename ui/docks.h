#pragma once

#include <QByteArray>
#include <QList>

class QDockWidget;
class QMainWindow;
class QMenu;
class QWidget;

namespace warplight {

/// Puts a window's panels in docks, and remembers where they and the window were left.
class Docks {
 public:
  explicit Docks(QMainWindow& window) : window_(window) {}

  void add(const QString& title, QWidget* panel, Qt::DockWidgetArea area);
  /// Once all are added. The menu gets a switch for each, and a way back to the first layout.
  void restore(QMenu* menu);
  void remember() const;

 private:
  QMainWindow& window_;
  QList<QDockWidget*> docks_;
  QByteArray first_layout_;
};

}  // namespace warplight
