#pragma once

#include <QMenu>
#include <QToolBar>

namespace warplight {

template <class Action>
QAction* add_item(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                  Action action) {
  QAction* item = menu->addAction(text);
  item->setShortcuts(keys);
  QObject::connect(item, &QAction::triggered, menu, std::move(action));
  return item;
}

/// `action` is given whether it is now on.
template <class Action>
QAction* add_switch(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, bool on,
                    Action action) {
  QAction* item = add_item(menu, text, keys, std::move(action));
  item->setCheckable(true);
  item->setChecked(on);
  return item;
}

/// Under a shorter name, with its key in its tooltip.
inline void add_to_bar(QToolBar* bar, const QString& name, QAction* item) {
  item->setIconText(name);
  item->setToolTip(item->text().remove('&') + "  (" + item->shortcut().toString() + ")");
  bar->addAction(item);
}

}  // namespace warplight
