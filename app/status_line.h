#pragma once

#include <unistd.h>

#include <iostream>
#include <string>

namespace warplight {

/// One line of progress on standard error, drawn over and over, and only on a terminal.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { show({}); }

  void show(const std::string& text) const {
    // With wrapping off, a line that is too long can still be drawn over.
    if (terminal_) std::cerr << "\r\033[K\033[?7l" + text + "\033[?7h" << std::flush;
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace warplight
