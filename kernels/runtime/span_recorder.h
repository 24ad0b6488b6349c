#pragma once

#include <nvtx3/nvToolsExt.h>

#include <utility>
#include <vector>

#include "core/plan/timeline.h"
#include "kernels/runtime/handles.h"

namespace warplight {

/// Times a stream's work with events and the host's with its clock, on one time axis. Every span is
/// also an NVTX range, so Nsight shows the same names.
class SpanRecorder {
 public:
  explicit SpanRecorder(cudaStream_t stream) : stream_(stream) {}

  template <class Work>
  void on_device(SpanKind kind, const std::string& name, std::size_t bytes, Work&& work) {
    const Range range(name);
    const std::size_t start = timed_ ? mark() : 0;
    work();
    if (timed_) waiting_.push_back({timeline_.spans.size(), start, mark()});
    timeline_.spans.push_back({kind, name, bytes, host_track + 1});
  }

  template <class Work>
  void on_host(SpanKind kind, const std::string& name, std::size_t bytes, Work&& work) {
    const Range range(name);
    timeline_.record(kind, name, bytes, std::forward<Work>(work));
  }

  [[nodiscard]] bool timed() const { return timed_; }
  /// Without times it records no event. Change it only after `finish`.
  void set_timed(bool timed) { timed_ = timed; }

  [[nodiscard]] std::vector<Finding>& findings() { return timeline_.findings; }

  /// Waits for the stream, and returns what was recorded since the last call.
  Timeline finish();
  /// The same without waiting, for when nothing is timed.
  Timeline take() { return std::exchange(timeline_, {}); }

 private:
  struct Range {
    explicit Range(const std::string& name) { nvtxRangePushA(name.c_str()); }
    Range(const Range&) = delete;
    Range& operator=(const Range&) = delete;
    ~Range() { nvtxRangePop(); }
  };
  struct Waiting {
    std::size_t span;
    std::size_t start;
    std::size_t end;
  };

  /// Records the next event, and returns its index.
  std::size_t mark();

  cudaStream_t stream_;
  bool timed_ = true;
  std::vector<Event> events_;
  std::size_t marks_ = 0;
  double first_mark_ms_ = 0;
  std::vector<Waiting> waiting_;
  Timeline timeline_;
};

}  // namespace warplight
