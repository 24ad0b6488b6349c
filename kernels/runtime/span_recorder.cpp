#include "kernels/runtime/span_recorder.h"

#include <utility>

namespace warplight {

std::size_t SpanRecorder::mark() {
  if (marks_ == events_.size()) events_.push_back(make_event());
  if (marks_ == 0) first_mark_ms_ = now_ms();
  check(cudaEventRecord(events_[marks_].get(), stream_), "recording an event");
  return marks_++;
}

Timeline SpanRecorder::finish() {
  Timeline timeline = std::exchange(timeline_, {});
  const std::vector<Waiting> waiting = std::exchange(waiting_, {});
  marks_ = 0;
  check(cudaStreamSynchronize(stream_), "running kernels");
  const auto between = [&](std::size_t from, std::size_t to) {
    float elapsed = 0;
    check(cudaEventElapsedTime(&elapsed, events_[from].get(), events_[to].get()),
          "reading an event");
    return double{elapsed};
  };
  for (const Waiting& marks : waiting) {
    Span& span = timeline.spans[marks.span];
    span.start_ms = first_mark_ms_ + between(0, marks.start);
    span.end_ms = span.start_ms + between(marks.start, marks.end);
  }
  return timeline;
}

}  // namespace warplight
