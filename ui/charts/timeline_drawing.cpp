#include "ui/charts/colours.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

namespace warplight {

Drawing timeline_drawing(std::span<const Trace> traces) {
  Drawing drawing;
  Panel panel{.x = {"ms, of a single run", 0, 1e-6}, .zooms = true};
  for (const Trace& trace : traces) {
    panel.x.high = std::max(panel.x.high, trace.total_ms);
    if (traces.size() > 1) {
      panel.bars.push_back({.area = Bar::in_row(static_cast<double>(panel.rows.size()), 0, 0),
                            .colour = Qt::transparent,
                            .after = to_qt(trace.name) + ": " + ms_text(trace.total_ms)});
      panel.rows.append("");
    }
    for (const auto& [name, spans] : lanes_of(trace)) {
      const auto row = static_cast<double>(panel.rows.size());
      panel.rows.append(to_qt(name));
      bool shaded = false;
      for (std::size_t i = 0; i < spans.size(); ++i) {
        const Span& span = spans[i];
        const QColor colour = drawing.explain(to_qt(name_of(span.kind)), colour_of(span.kind));
        // Neighbours of one kind would otherwise merge.
        shaded = i > 0 && spans[i - 1].kind == span.kind && !shaded;
        const std::string title =
            concat(span.name, ", strip ", span.strip + 1, ", ", track_name(span.track), ", from ",
                   time_text(span.start_ms));
        panel.bars.push_back({Bar::in_row(row, span.start_ms, span.end_ms),
                              shaded ? colour.darker(125) : colour,
                              figure_tip(title, Figure::of({span.duration_ms()}), span.bytes),
                              span.kind == SpanKind::kernel ? to_qt(span.name) : QString()});
      }
    }
  }
  drawing.panels = {panel};
  return drawing;
}

}  // namespace warplight
