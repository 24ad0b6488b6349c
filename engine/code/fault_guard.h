#pragma once

#include <csetjmp>
#include <csignal>
#include <ctime>
#include <stop_token>
#include <vector>

#include "sandbox/host_function.h"

namespace warplight {

/// Turns a crash or an endless loop of a pixel function into an Error. The trial in the child
/// process meets only a few pixels, so such a fault may first show in this one. The function holds
/// no lock and owns nothing, so it can be left at any point.
///
/// It serves the thread that makes it, which may have only one at a time.
class FaultGuard {
 public:
  /// Each tile may take so many `seconds` of the thread's time.
  FaultGuard(double seconds, std::stop_token stop);
  FaultGuard(const FaultGuard&) = delete;
  FaultGuard& operator=(const FaultGuard&) = delete;
  ~FaultGuard();

  /// Returns what the function does.
  int run(const HostFunction& function, const PixelTile& tile);

 private:
  static void on_signal(int signal, siginfo_t* cause, void* context);

  double seconds_;
  std::stop_token stop_;
  std::vector<std::byte> stack_;  ///< For the handler, since the function may have used up its own.
  stack_t usual_stack_{};
  timer_t ticker_{};
  sigjmp_buf way_out_{};
  volatile std::sig_atomic_t ticks_ = 0;
};

}  // namespace warplight
