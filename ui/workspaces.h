#pragma once

#include <QObject>
#include <array>

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;
class QToolBar;

namespace warplight {

/// What the window is laid out for.
enum class Activity { edit, compare, profile, code };

/// Puts a window's panels in docks, with a layout for each activity, and remembers how those and
/// the window were left.
class Workspaces : public QObject {
  Q_OBJECT

 public:
  explicit Workspaces(QMainWindow& window) : window_(window) {}

  /// It starts in sight only in the workspaces that are its `homes`. `share` is of the window's
  /// width, or at the bottom of its height; without one, it is as narrow as it likes.
  void add(const QString& title, QWidget* panel, const std::vector<Activity>& homes,
           Qt::DockWidgetArea area, double share = 0);
  /// A switch for each workspace.
  void add_switches(QMenu* menu, QToolBar* bar);
  /// Once all are added. The menu gets a switch for each panel, and a way back to the first layout.
  void restore(QMenu* menu);
  void remember();

  [[nodiscard]] Activity current() const { return current_; }
  /// Whether the panels are all out of sight, to leave the picture alone.
  [[nodiscard]] bool is_bare() const { return is_bare_; }
  void go_to(Activity activity);
  /// Goes to a panel's first home, unless it is in sight here.
  void reveal(const QWidget* panel);

 signals:
  void changed();

 private:
  struct Panel {
    QDockWidget* dock;
    std::vector<Activity> homes;
    double share;
  };

  [[nodiscard]] QByteArray& layout() { return layouts_.at(static_cast<std::size_t>(current_)); }
  void keep_layout();
  void show_layout();
  void set_bare(bool bare);

  QMainWindow& window_;
  std::vector<Panel> panels_;
  QList<QAction*> switches_;
  QByteArray first_layout_;
  std::array<QByteArray, 4> layouts_;  ///< Empty until that workspace has been left.
  Activity current_ = Activity::edit;
  bool is_bare_ = false;
};

}  // namespace warplight
