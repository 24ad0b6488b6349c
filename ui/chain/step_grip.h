#pragma once

#include <QMouseEvent>
#include <QTimer>
#include <QToolButton>

namespace warplight {

/// What a step is dragged by, or moved with the arrow keys.
class StepGrip : public QToolButton {
  Q_OBJECT

 public:
  StepGrip();

 signals:
  /// On the screen. It repeats while the grip is held, so that a list can scroll under it.
  void dragged(QPoint place);
  void dropped(QPoint place);
  void nudged(int by);

 protected:
  void mousePressEvent(QMouseEvent* event) override { place_ = event->globalPosition().toPoint(); }
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QPoint place_;
  QTimer repeat_;
};

}  // namespace warplight
