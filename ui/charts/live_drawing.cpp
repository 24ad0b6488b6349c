#include "ui/charts/live_drawing.h"

#include "engine/profiling/statistics.h"
#include "ui/charts/colours.h"
#include "ui/qt_text.h"

namespace warplight {

Drawing live_drawing(const std::deque<FrameTime>& frames) {
  if (frames.empty()) return {.caption = "Move a slider to see where each frame's time goes."};
  Drawing drawing;
  Panel panel{.x = {"frames ago", 0.5 - live_frames, 0.5}, .y = {"edit to screen, ms"}};
  Samples drawn;
  Samples waited;
  auto x = 1 - static_cast<double>(frames.size());
  for (const FrameTime& frame : frames) {
    double height = 0;
    const auto add = [&](const QString& name, QColor colour, double ms) {
      if (ms <= 0) return;
      panel.bars.push_back(
          {{x - 0.4, height, 0.8, ms}, drawing.explain(name, colour), name + ": " + ms_text(ms)});
      height += ms;
    };
    for (std::size_t kind = 0; kind < frame.phase_ms.size(); ++kind) {
      add(to_qt(span_kind_names.at(kind)), colour_of(static_cast<SpanKind>(kind)),
          frame.phase_ms.at(kind));
    }
    add("planning, queueing and drawing", ChartColour::other, frame.drawn_ms - height);
    add("waiting for the display", ChartColour::display, frame.display_ms);
    drawn.add(frame.drawn_ms);
    waited.add(frame.display_ms);
    ++x;
  }
  // The first frame of an image can take a hundred times as long as the rest.
  panel.y.high = 1.5 * (drawn.quantile(0.9) + std::min(waited.median(), 2 * drawn.median()));
  drawing.caption =
      QString("Edit to drawn: median %1, 95th percentile %2. The wait for the display adds %3.")
          .arg(ms_text(drawn.median()), ms_text(drawn.quantile(0.95)), ms_text(waited.median()));
  drawing.panels = {panel};
  return drawing;
}

}  // namespace warplight
