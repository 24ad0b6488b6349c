#pragma once

#include <map>

#include "bench/checks.h"
#include "bench/timing.h"

namespace warplight {

/// Where a run on the device starts and ends.
enum class DeviceRoute : std::uint8_t {
  rows,         ///< From device rows, in which RGB has been padded beforehand, to device rows.
  from_packed,  ///< RGB is read as it came over the bus.
  to_surface,   ///< The result goes to a CUDA surface, as it does in the editor.
};

struct DeviceRun {
  Timing timing;
  std::size_t bytes;  ///< Of the input, the second image and the output.
  Fetch result;       ///< From the very memory that was timed, which it keeps.
};

/// Times work on one `cuda` backend by events, with a cold L2 cache.
class DeviceTimer {
 public:
  static constexpr Runs thorough{.least = 5, .most = 41, .budget_ms = 200};

  DeviceTimer();

  /// All device work, from the first kernel's start to the last one's end.
  DeviceRun time(const Work& work, DeviceRoute route, Runs runs = thorough);
  /// A device-to-device copy that reads and writes `bytes` in all.
  double copy_ms(std::size_t bytes);

 private:
  Workspace workspace_;
  Workspace::Keep keep_ = Workspace::Keep::source;
  std::map<std::size_t, double> copies_ms_;
};

}  // namespace warplight
