#include "ui/repaint_hold.h"

#include <QCoreApplication>
#include <QWidget>

namespace warplight {

RepaintHold::RepaintHold(QWidget& window) : window_(window) {
  constexpr int patience_ms = 10;
  patience_.setSingleShot(true);
  patience_.setTimerType(Qt::PreciseTimer);
  patience_.setInterval(patience_ms);
  connect(&patience_, &QTimer::timeout, this, &RepaintHold::release);
  window.installEventFilter(this);
}

void RepaintHold::hold() {
  if (!owed_ && !patience_.isActive()) patience_.start();
}

void RepaintHold::release() {
  patience_.stop();
  owed_ = true;
  if (std::exchange(held_back_, false)) {
    QCoreApplication::postEvent(&window_, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
  }
}

bool RepaintHold::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::UpdateRequest) return false;
  owed_ = false;
  return held_back_ = patience_.isActive();
}

}  // namespace warplight
