#pragma once

#include <QMenu>

namespace warplight {

template <class Action>
QAction* add_item(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                  Action action) {
  QAction* item = menu->addAction(text);
  item->setShortcuts(keys);
  QObject::connect(item, &QAction::triggered, menu, action);
  return item;
}

/// `action` is given whether it is now on.
template <class Action>
QAction* add_switch(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, bool on,
                    Action action) {
  QAction* item = add_item(menu, text, keys, action);
  item->setCheckable(true);
  item->setChecked(on);
  return item;
}

}  // namespace warplight
