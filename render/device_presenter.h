#pragma once

#include <atomic>

#include "kernels/display/device_picture.h"
#include "render/presenter.h"

namespace warplight {

/// For a GPU that cannot write the display's textures, as on a hybrid laptop. The result stays on
/// that GPU, in two pictures by turns, and the canvas fetches only the part in view, as finely as
/// the zoom needs. It belongs to the worker's thread. The caller shows each picture that it is
/// given before it asks for another.
class DevicePresenter {
 public:
  Presented present(Workspace& workspace, const Plan& plan, const std::stop_token& stop);
  /// For when another presenter has made the newest picture.
  void retire() { turns_ = {}; }

  [[nodiscard]] int allocations() const { return allocations_; }
  /// The parts of its pictures that have been fetched.
  [[nodiscard]] int downloads() const { return *downloads_; }

 private:
  Shape shape_;
  std::array<std::shared_ptr<DevicePicture>, 2> turns_;
  std::size_t back_ = 0;
  int allocations_ = 0;
  /// Its pictures count on the window's thread, and may outlive it.
  std::shared_ptr<std::atomic<int>> downloads_ = std::make_shared<std::atomic<int>>(0);
};

}  // namespace warplight
