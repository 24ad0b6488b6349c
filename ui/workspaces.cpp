#include "ui/workspaces.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QMainWindow>
#include <QScreen>

#include "ui/files/places.h"
#include "ui/menus.h"

namespace warplight {
namespace {

constexpr std::array titles = {"Edit", "Compare", "Profile", "Code"};
constexpr std::array keys = {"F2", "F3", "F4", "F12"};

constexpr std::array purposes = {"Edit the picture", "Check the GPU's pixels against the CPU's",
                                 "See where the time goes, and whether the GPU is worth it",
                                 "Write, check and tune code of your own"};

QString setting_of(std::size_t activity) { return QString("layouts/") + titles.at(activity); }

}  // namespace

void Workspaces::add(const QString& title, QWidget* panel, const std::vector<Activity>& homes,
                     Qt::DockWidgetArea area, double share) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(title);
  dock->setWidget(panel);
  window_.addDockWidget(area, dock);
  panels_.push_back({dock, homes, share});
}

void Workspaces::add_switches(QMenu* menu, QToolBar* bar) {
  auto* group = new QActionGroup(menu);
  for (std::size_t i = 0; i < titles.size(); ++i) {
    QAction* item = add_switch(menu, titles.at(i), {{keys.at(i)}}, i == 0,
                               [this, i] { go_to(static_cast<Activity>(i)); });
    switches_.append(group->addAction(item));
    bar->widgetForAction(add_to_bar(bar, titles.at(i), item))->setProperty("role", "workspace");
    item->setToolTip(purposes.at(i) + ("  (" + item->shortcut().toString() + ")"));
  }
}

void Workspaces::restore(QMenu* menu) {
  constexpr QSize preferred_size{1600, 1000};
  constexpr QSize title_bar{0, 40};
  window_.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  window_.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  window_.resize(preferred_size.boundedTo(window_.screen()->availableSize() - title_bar));
  first_layout_ = window_.saveState();
  window_.restoreGeometry(settings().value("geometry").toByteArray());
  for (std::size_t i = 0; i < layouts_.size(); ++i)
    layouts_.at(i) = settings().value(setting_of(i)).toByteArray();
  show_layout();

  constexpr int last_function_key = 10;
  int function_key = 6;
  for (const Panel& panel : panels_) {
    if (++function_key <= last_function_key)
      panel.dock->toggleViewAction()->setShortcut({"F" + QString::number(function_key)});
    menu->addAction(panel.dock->toggleViewAction());
  }
  add_item(menu, "&Hide or show every panel", {{"H"}}, [this] { set_bare(!is_bare_); });
  add_item(menu, "Reset the &layout", {}, [this] {
    layout().clear();
    show_layout();
  });
}

void Workspaces::keep_layout() {
  if (!is_bare_) layout() = window_.saveState();
}

void Workspaces::show_layout() {
  is_bare_ = false;
  const auto is_home = [this](const std::vector<Activity>& homes) {
    return std::ranges::count(homes, current_) > 0;
  };
  // A layout says nothing of a panel that came after it was saved.
  for (const auto& [dock, homes, share] : panels_) {
    if (!is_home(homes)) dock->hide();
  }
  if (!window_.restoreState(layout())) {
    window_.restoreState(first_layout_);
    for (const auto& [dock, homes, share] : panels_) dock->setVisible(is_home(homes));
    for (const auto& [dock, homes, share] : panels_) {
      const bool is_below = window_.dockWidgetArea(dock) == Qt::BottomDockWidgetArea;
      if (is_home(homes) && share > 0)
        window_.resizeDocks({dock},
                            {qRound(share * (is_below ? window_.height() : window_.width()))},
                            is_below ? Qt::Vertical : Qt::Horizontal);
    }
  }
  switches_.at(static_cast<int>(current_))->setChecked(true);
  emit changed();
}

void Workspaces::set_bare(bool bare) {
  if (!bare) return show_layout();
  keep_layout();
  is_bare_ = true;
  for (const Panel& panel : panels_) panel.dock->hide();
  emit changed();
}

void Workspaces::go_to(Activity activity) {
  if (activity == current_) return;
  keep_layout();
  current_ = activity;
  show_layout();
}

void Workspaces::reveal(const QWidget* panel) {
  if (panel->isVisible()) return;
  if (is_bare_) set_bare(false);
  const Panel& found =
      *std::ranges::find(panels_, panel, [](const Panel& each) { return each.dock->widget(); });
  if (!panel->isVisible()) go_to(found.homes.front());
  found.dock->show();
  found.dock->raise();
}

void Workspaces::remember() {
  keep_layout();
  QSettings kept = settings();
  kept.setValue("geometry", window_.saveGeometry());
  for (std::size_t i = 0; i < layouts_.size(); ++i) kept.setValue(setting_of(i), layouts_.at(i));
}

}  // namespace warplight
