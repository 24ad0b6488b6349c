#pragma once

#include <array>
#include <memory>

struct xcb_connection_t;

namespace warplight {

/// Prepares Qt's start. Qt aborts where it finds no display, so this looks first and throws an
/// Error.
class DisplayCheck {
 public:
  DisplayCheck();
  /// To be called once the application exists.
  static void started();

 private:
  /// Kept open, because an X server resets when its last client leaves.
  std::shared_ptr<xcb_connection_t> connection_;
};

/// A QGuiApplication or a QApplication whose OpenGL contexts are all 3.3 core and shared.
template <class QtApplication>
class Application {
 public:
  explicit Application(char* program_name)
      : arguments_{program_name, nullptr}, application_(count_, arguments_.data()) {
    DisplayCheck::started();
  }

 private:
  DisplayCheck display_;
  int count_ = 1;
  std::array<char*, 2> arguments_;
  QtApplication application_;
};

}  // namespace warplight
