#pragma once

#include <QFrame>

class QLabel;

namespace warplight {

/// A message above the canvas that stays until it is dismissed, and interrupts nothing.
class Banner : public QFrame {
 public:
  /// `role` is that of `make_label`, and the object name of the text.
  explicit Banner(const char* role);

  /// An empty message hides the banner.
  void say(const QString& message);

 private:
  QLabel* text_;
};

}  // namespace warplight
