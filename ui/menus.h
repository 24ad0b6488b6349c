#pragma once

#include <QMenu>
#include <QToolBar>
#include <QToolButton>

#include "ui/icons.h"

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

/// Under a shorter name, with that name's icon, and with its key in its tooltip. Returns what hides
/// the button, and leaves the key working.
inline QAction* add_to_bar(QToolBar* bar, const QString& name, QAction* item,
                           Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon) {
  item->setIconText(name);
  item->setIcon(icon_of(name));
  item->setIconVisibleInMenu(false);
  item->setToolTip(item->text().remove('&') + "  (" + item->shortcut().toString() + ")");
  auto* button = new QToolButton;
  button->setDefaultAction(item);
  button->setToolButtonStyle(item->icon().isNull() ? Qt::ToolButtonTextOnly : style);

  button->setFocusPolicy(Qt::TabFocus);
  return bar->addWidget(button);
}

}  // namespace warplight
