#include "ui/chain/step_grip.h"

#include "ui/keys.h"

namespace warplight {

StepGrip::StepGrip() {
  constexpr int repeat_ms = 25;
  setText("≡");
  setObjectName("grip");
  setAccessibleName("Move this step");
  setToolTip("Drag to move this step, or press ↑ and ↓");
  setAutoRaise(true);
  setFixedSize(18, 22);
  setCursor(Qt::SizeVerCursor);
  setFocusPolicy(Qt::StrongFocus);
  repeat_.setInterval(repeat_ms);
  connect(&repeat_, &QTimer::timeout, this, [this] { emit dragged(place_); });
}

void StepGrip::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::LeftButton) return;
  place_ = event->globalPosition().toPoint();
  if (!repeat_.isActive()) repeat_.start();
}

void StepGrip::mouseReleaseEvent(QMouseEvent* event) {
  if (!repeat_.isActive()) return;
  repeat_.stop();
  emit dropped(event->globalPosition().toPoint());
}

void StepGrip::keyPressEvent(QKeyEvent* event) {
  const int by = arrow_of(*event).y();
  by == 0 ? QToolButton::keyPressEvent(event) : emit nudged(by);
}

}  // namespace warplight
