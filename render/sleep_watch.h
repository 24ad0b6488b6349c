#pragma once

#include <QTimer>
#include <functional>

namespace warplight {

/// The time that the computer has spent suspended since it started.
double suspended_ms();

/// Notices that the computer has been suspended. By default NVIDIA's driver does not keep all of a
/// card's memory through that, and OpenGL and CUDA go on without an error.
class SleepWatch {
 public:
  explicit SleepWatch(std::function<void()> on_waking,
                      std::function<double()> clock = suspended_ms);

 private:
  QTimer pace_;
};

}  // namespace warplight
