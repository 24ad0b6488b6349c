#include "ui/canvas/frame_time.h"

#include <algorithm>
#include <utility>

namespace warplight {

void FrameClock::arrived(double edit_ms, const Timeline& timeline) {
  frame_.emplace();
  for (std::size_t kind = 0; kind < frame_->phase_ms.size(); ++kind) {
    frame_->phase_ms.at(kind) = timeline.total_ms(static_cast<SpanKind>(kind));
  }
  edit_ms_ = started_ms_ = rendered_ms_ = edit_ms;
  if (!timeline.spans.empty()) {
    started_ms_ = std::ranges::min(timeline.spans, {}, &Span::start_ms).start_ms;
    rendered_ms_ = std::ranges::max(timeline.spans, {}, &Span::end_ms).end_ms;
  }
  drawn_ms_.reset();
}

void FrameClock::drawn(double ms) {
  if (!drawn_ms_) drawn_ms_ = ms;
}

std::optional<FrameTime> FrameClock::on_screen(double ms) {
  std::optional<FrameTime> shown = drawn_ms_ ? std::exchange(frame_, std::nullopt) : std::nullopt;
  if (shown) {
    shown->drawn_ms = *drawn_ms_ - edit_ms_;
    // A swap holds a frame up only while the render thread is not at work on it.
    for (const auto& [start, end] : swaps_) {
      shown->drawn_ms -= std::max(std::min(end, started_ms_) - std::max(start, edit_ms_), 0.) +
                         std::max(std::min(end, *drawn_ms_) - std::max(start, rendered_ms_), 0.);
    }
    shown->display_ms = ms - edit_ms_ - shown->drawn_ms;
  }
  if (composing_ms_) swaps_.push_back({*std::exchange(composing_ms_, std::nullopt), ms});
  constexpr std::size_t kept = 16;
  if (swaps_.size() > kept) swaps_.pop_front();
  return shown;
}

}  // namespace warplight
