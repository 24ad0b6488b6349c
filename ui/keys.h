#pragma once

#include <QKeyEvent>

namespace warplight {

/// One step the way that an arrow key points, and none for any other key.
inline QPoint arrow_of(const QKeyEvent& event) {
  const auto is = [&](Qt::Key key) { return event.key() == key ? 1 : 0; };
  return {is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up)};
}

inline bool is_enter(const QKeyEvent& event) {
  return event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter;
}

}  // namespace warplight
