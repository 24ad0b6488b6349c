#pragma once

#include <functional>
#include <optional>

#include "engine/profiling/statistics.h"
#include "warplight/warplight.h"

// What `compare` and `profile` do, for a binding. Its views are of host memory.
namespace warplight {

struct Compared {
  std::string json;
  std::string text;
  std::string heat_map;  ///< As a PNG of a size for a page. Empty if nothing differs.
  double share_past_tolerance = 0;
};

/// A result of the caller's own, in the order of colours that the chain's would have.
struct OwnResult {
  std::string name;
  wl::ConstView view;
};

/// Without `against`, two backends are compared step by step.
Compared compare_chain(const wl::Chain& chain, const wl::ConstView& image,
                       const std::optional<OwnResult>& against, std::optional<double> tolerance,
                       const wl::Options& options);

struct Profiled {
  std::string json;
  std::string text;
};

Profiled profile_on(const wl::Chain& chain, const wl::ConstView& image, double budget_ms,
                    const wl::Options& options);

/// By the profiler's own rules: warm, until the median is steady, and on a device from an empty
/// cache until all of its work is done.
Figure time_call(const std::function<void()>& call, int device, double budget_ms);

}  // namespace warplight
