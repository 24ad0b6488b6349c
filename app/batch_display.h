#pragma once

#include <iosfwd>
#include <mutex>

#include "engine/batch/batch.h"

namespace warplight {

/// Shows a batch: a bar on a terminal, and a line for each file on anything else. Progress and the
/// summary go to standard output, and notices to standard error. Any thread may call it.
class BatchDisplay {
 public:
  /// If a table takes standard output, everything goes to standard error.
  explicit BatchDisplay(bool output_is_taken);

  [[nodiscard]] BatchListener listener();
  void summarise(const BatchProgress& progress);
  /// Takes the bar away.
  void close();
  void interrupted(bool will_resume);

 private:
  void draw_bar(const BatchProgress& progress);
  void clear_bar();

  std::mutex mutex_;
  std::ostream& out_;
  int descriptor_;
  bool terminal_;
  bool bar_shown_ = false;
  std::string backend_;
};

}  // namespace warplight
