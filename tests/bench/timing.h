#pragma once

#include <string>

#include "bench/work.h"
#include "engine/profiling/statistics.h"
#include "engine/run/workspace.h"

namespace warplight {

struct Timing {
  double median_ms = 0;
  double spread_ms = 0;  ///< The distance between the quartiles.
};

/// "0.232 ± 0.001".
std::string to_text(Timing timing);

template <class Work>
double elapsed_ms(Work&& work) {
  const double start = now_ms();
  work();
  return now_ms() - start;
}

/// How often work is repeated: `most` times, or fewer once it has taken `budget_ms` in all.
struct Runs {
  int least;
  int most;
  double budget_ms;

  [[nodiscard]] bool want_more(int count, double spent_ms) const {
    return count < least || (count < most && spent_ms < budget_ms);
  }
};

/// `once` runs the work and returns its time. The first run only warms up.
template <class Once>
Timing repeat(Runs runs, Once once) {
  once();
  Samples samples;
  for (double spent_ms = 0; runs.want_more(samples.count(), spent_ms);) {
    const double time = once();
    samples.add(time);
    spent_ms += time;
  }
  return {samples.median(), samples.spread()};
}

/// The `cpu` backend, ready to run one chain again and again into the same image.
class CpuRun {
 public:
  explicit CpuRun(const Work& work);

  /// Returns the time by the host's clock.
  double operator()();
  [[nodiscard]] const Image& result() const { return result_; }

 private:
  Plan plan_;
  Workspace workspace_;
  Image result_;
};

}  // namespace warplight
