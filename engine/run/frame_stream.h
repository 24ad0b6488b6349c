#pragma once

#include "engine/run/scheduler.h"

namespace warplight {

struct FrameResult {
  std::int64_t index;
  Image image;  ///< The caller may change its pixels, and must not keep it.
  std::vector<Finding> findings;
  double latency_ms;  ///< From when its frame had been read.
};

/// Where frames come from and go to. Calls of each are in order and one at a time, from any thread.
struct FramePorts {
  /// Fills the image with the next frame, or returns false at the end.
  std::function<bool(const Image& room)> read;
  std::function<void(const FrameResult& result)> write;
};

/// Runs a plan from `plan_frame` on one frame after another. Each of several lanes takes a frame
/// from reading to writing, so one is uploaded while the last is computed and the one before that
/// comes down. A frame crosses the bus once, and stays on the device to be the next one's
/// `@previous`.
class FrameStream {
 public:
  /// With no `lanes` it takes as many as keep the processor busy.
  explicit FrameStream(const Processor& processor, std::size_t lanes = 0);

  [[nodiscard]] BackendKind kind() const { return lanes_.front().backend().kind(); }

  /// If reading fails, the frames before are still written, and then its Error is thrown.
  void run(const Plan& plan, const FramePorts& ports, const std::stop_token& stop = {});

 private:
  std::deque<Workspace> lanes_;
  Threads threads_;
};

}  // namespace warplight
