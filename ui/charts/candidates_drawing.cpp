#include "ui/charts/candidates_drawing.h"

#include "ui/charts/colours.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

namespace warplight {

Drawing candidates_drawing(const CodeReport& report) {
  const Candidate* best = report.fastest();
  if (!report.problem.empty())
    return {.caption = to_qt(concat("Nothing was timed, because ", report.problem, '.'))};
  if (best == nullptr) return {.caption = "Only code that passes its checks is timed."};
  Drawing drawing;
  Panel panel{.x = {"time on the GPU, ms", 0, 0}};
  const auto add = [&](const std::string& name, const Figure& time, QColor colour, int index) {
    const auto row = static_cast<double>(panel.rows.size());
    panel.rows.append(to_qt(name));
    panel.x.high = std::max(panel.x.high, 1.45 * time.median);
    panel.bars.push_back({.area = Bar::in_row(row, 0, time.median),
                          .colour = colour,
                          .tip = figure_tip(name, time),
                          .after = to_qt(concat(figure_text(time.median), " ± ",
                                                fixed_text(time.spread / 2, 4), " ms")),
                          .step = index});
  };
  for (const Candidate& candidate : report.candidates) {
    const auto index = static_cast<int>(panel.rows.size());
    if (candidate.times) {
      add(candidate.label, candidate.times->own,
          &candidate == best ? drawing.explain("yours, at its fastest", colour_of(SpanKind::kernel))
                             : drawing.explain("yours", ChartColour::gpu),
          index);
      continue;
    }
    panel.bars.push_back({.area = Bar::in_row(index, 0, 0),
                          .colour = Qt::transparent,
                          .after = "faulty, so not timed"});
    panel.rows.append(to_qt(candidate.label));
  }
  if (best->times->like)
    add(best->reference, *best->times->like, drawing.explain("built in", ChartColour::gpu_at_best),
        -1);
  add("a plain copy", best->times->copy, drawing.explain("the limit of memory", ChartColour::other),
      -1);
  drawing.panels = {panel};
  return drawing;
}

}  // namespace warplight
