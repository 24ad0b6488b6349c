#pragma once

#include <functional>

#include "core/image/tone_counts.h"
#include "core/plan/backend.h"

namespace warplight {

/// A picture with all its mip levels in a GPU's memory, for a display that another GPU draws.
class DevicePicture {
 public:
  DevicePicture() = default;
  DevicePicture(const DevicePicture&) = delete;
  DevicePicture& operator=(const DevicePicture&) = delete;
  virtual ~DevicePicture() = default;

  /// As `LevelWriter::write` does, on the `cuda` backend given.
  virtual ToneCounts write(Backend& backend,
                           const std::function<void(std::uint64_t surface)>& start) = 0;
  /// A part of one level, as an image of its own. Any thread may call it, and it waits for no
  /// kernel.
  [[nodiscard]] virtual Image fetch(int level, Rect part) const = 0;
};

/// On the thread's current device.
std::unique_ptr<DevicePicture> make_device_picture(const Shape& shape);

}  // namespace warplight
