#include "render/sleep_watch.h"

#include <ctime>
#include <utility>

namespace warplight {

double suspended_ms() {
  const auto read = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  };
  const double awake = read(CLOCK_MONOTONIC);
  return read(CLOCK_BOOTTIME) - awake;
}

SleepWatch::SleepWatch(std::function<void()> on_waking, std::function<double()> clock) {
  constexpr int pace_ms = 1000;
  constexpr double shortest_sleep_ms = 500;
  const double at_first = clock();
  pace_.callOnTimeout(
      [on_waking = std::move(on_waking), clock = std::move(clock), last = at_first]() mutable {
        const double now = clock();
        if (now - std::exchange(last, now) > shortest_sleep_ms) on_waking();
      });
  pace_.start(pace_ms);
}

}  // namespace warplight
