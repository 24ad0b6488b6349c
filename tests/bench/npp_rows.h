#pragma once

#include "bench/device_timer.h"
#include "bench/report.h"
#include "support/images.h"

// What the tables against NPP share.
namespace warplight {

/// NPP truncates, and does so between its passes too.
constexpr Tolerance npp_arithmetic{.levels = 2, .deep = 1e-4};

struct NppRow {
  std::string chain;
  std::string job;  ///< As npp_peer takes it.
  double goal;
  /// Opaque, since NPP does not weight colour by alpha.
  NoiseImage picture = {{full_size, rgba8}};
  /// None where NPP computes something else of the same kind, so that its result goes unchecked.
  std::optional<Tolerance> npp_tolerance = npp_arithmetic;
  std::string label = Report::code(chain.substr(0, chain.find(" border=")));
  DeviceRoute route = DeviceRoute::from_packed;
  std::function<void(Work&)> prepare = {};  ///< For work that needs more than noise.
};

void print_npp_rows(Report& report, const char* title, const std::vector<NppRow>& all,
                    double mean_goal);

}  // namespace warplight
