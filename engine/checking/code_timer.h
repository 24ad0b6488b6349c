#pragma once

#include "engine/checking/code_report.h"
#include "engine/run/streamer.h"

namespace warplight {

/// Times passes on a GPU by its events. Each run starts from a cold cache, and what the events take
/// by themselves is left out, so a time is the kernel's own, as Nsight Compute counts it.
class CodeTimer {
 public:
  CodeTimer(int device, std::stop_token stop);

  /// Of a pass of the user's code, on its inputs. `like` is the plan that it should equal, if any.
  CodeTimes time(const Pass& pass, const std::vector<Image>& inputs,
                 const std::optional<Plan>& like, std::optional<KernelCall>& call);

 private:
  /// `run` returns its own time.
  Figure sample(const std::function<double()>& run);
  [[nodiscard]] double kernels_ms(const Timeline& timeline) const;
  Figure copy_time(std::size_t bytes);

  Gpu gpu_;
  std::stop_token stop_;
  Workspace workspace_;
  double empty_span_ms_ = 0;
  std::map<std::size_t, Figure> copies_;
};

}  // namespace warplight
