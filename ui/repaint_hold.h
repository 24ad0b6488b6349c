#pragma once

#include <QTimer>

class QWidget;

namespace warplight {

/// Keeps a window from repainting for a moment after an edit. A slider would otherwise be swapped
/// to the screen alone, and its picture, a millisecond later, would wait for that swap and a second
/// one.
class RepaintHold : public QObject {
 public:
  explicit RepaintHold(QWidget& window);

  void hold();
  /// The next repaint goes ahead, whatever is edited meanwhile.
  void release();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QWidget& window_;
  QTimer patience_;
  bool held_back_ = false;
  bool owed_ = false;
};

}  // namespace warplight
