#pragma once

#include <condition_variable>
#include <mutex>

#include "core/error.h"

namespace warplight {

/// How many of an image's rows, from the top, one thread has filled for others to read.
class RowProgress {
 public:
  void reach(int rows) {
    const std::scoped_lock lock(mutex_);
    rows_ = std::max(rows_, rows);
    changed_.notify_all();
  }
  /// No more will come.
  void end() {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] int rows() const {
    const std::scoped_lock lock(mutex_);
    return rows_;
  }
  /// Throws Cancelled if so many never come.
  void wait_for(int rows) const {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return rows_ >= rows || ended_; });
    if (rows_ < rows) throw Cancelled{};
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  int rows_ = 0;
  bool ended_ = false;
};

}  // namespace warplight
