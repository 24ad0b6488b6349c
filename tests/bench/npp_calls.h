#pragma once

#include <functional>
#include <string>

#include "bench/timing.h"

// The benchmark's end of npp_peer.cu.
namespace warplight {

struct NppCall {
  std::string name;
  Timing timing;
};

/// Throws an Error if a result is wrong. Without one, any result passes.
using CheckResult = std::function<void(const Rows&)>;

/// The fastest of NPP's calls for `job` whose result passes. Those that failed, and the faster ones
/// that were wrong, are named on standard error. An Error if there is none.
NppCall fastest_right_call(const std::string& program, const std::string& job, const Work& work,
                           const CheckResult& check_result);

/// Checks the first, the middle and the last row against the rule of NPP's bilateral filter,
/// which has a square window and weights each channel by its own difference.
void check_npp_bilateral(const Rows& result, const Work& work);

}  // namespace warplight
