#pragma once

#include <functional>
#include <string>

#include "core/plan/backend.h"

// Ways of moving and converting bytes, for the profiler to set side by side. Each function makes
// its own buffers, and lends each trial to `take`. The backend is a `cuda` one, whose stream they
// use.
namespace warplight {

struct Trial {
  std::string group;
  std::string method;
  std::size_t bytes = 0;
  bool by_events = false;       ///< Otherwise the host's clock times it, up to the stream's end.
  std::function<double()> run;  ///< Returns its time.
  std::function<bool()> is_right;
};

using TakeTrial = std::function<void(const Trial&)>;

/// A copy on the device, and then a kernel that does nothing.
void floor_trials(Backend& backend, std::size_t bytes, const TakeTrial& take);
/// Up and down, from ordinary and from pinned memory.
void bus_trials(Backend& backend, std::size_t bytes, const TakeTrial& take);
/// A round trip whose buffers are allocated on every call, and one whose buffers are pooled.
void allocation_trials(Backend& backend, std::size_t bytes, const TakeTrial& take);
/// From 8-bit RGB to RGBA, on the device and on the way there.
void padding_trials(Backend& backend, std::size_t pixels, const TakeTrial& take);

}  // namespace warplight
