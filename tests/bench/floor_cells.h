#pragma once

#include <optional>

#include "bench/device_timer.h"
#include "bench/report.h"

namespace warplight {

/// The columns that the `npp` and `pixels` tables start with: how far `cuda` is from the memory
/// floor, and the time on `cpu`.
struct FloorCells {
  static std::vector<std::string> columns(const std::vector<std::string>& more);

  /// Times the work, and checks all of each result against `truth`. A wrong one has no time.
  FloorCells(Report& report, DeviceTimer& timer, const std::string& label, const Work& work,
             DeviceRoute route, const Image& truth);

  std::vector<std::string> cells;
  std::optional<double> cuda_ms;
  double copy_ms = 0;
};

}  // namespace warplight
