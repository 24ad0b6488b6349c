#pragma once

#include <array>
#include <deque>
#include <optional>

#include "core/plan/timeline.h"

namespace warplight {

/// What one edit took to reach the screen.
struct FrameTime {
  std::array<double, span_kind_names.size()> phase_ms = {};  ///< By SpanKind.
  /// Until the canvas had drawn it and that drawing's fence had passed, less `display_ms`'s share.
  double drawn_ms = 0;
  /// Spent in repainting the rest of the window, composing and swapping. It includes an earlier
  /// frame's swap that held this one up.
  double display_ms = 0;
};

/// Follows frames from their edits to the screen. Its times are on the clock of `now_ms`.
class FrameClock {
 public:
  /// It replaces a frame that has not been drawn.
  void arrived(double edit_ms, const Timeline& timeline);
  void drawn(double ms);
  void composing(double ms) { composing_ms_ = ms; }
  /// The times of the frame that this brought to the screen, if it is a new one.
  std::optional<FrameTime> on_screen(double ms);

 private:
  struct Swap {
    double start_ms = 0;
    double end_ms = 0;
  };

  std::optional<FrameTime> frame_;
  double edit_ms_ = 0;
  double started_ms_ = 0;
  double rendered_ms_ = 0;
  std::optional<double> drawn_ms_;
  std::optional<double> composing_ms_;
  std::deque<Swap> swaps_;  ///< The latest few.
};

}  // namespace warplight
