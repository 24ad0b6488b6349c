#include "ui/charts/colours.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

namespace warplight {

Drawing sweep_drawing(const Sweep& sweep) {
  Drawing drawing{.caption = to_qt(sweep.summary)};
  Panel panel;
  std::vector<double> xs;
  std::vector<double> times;
  int on_gpu = 0;
  for (const Series& series : sweep.series) {
    Curve curve{ChartColour::cpu};
    if (series.is_of_gpu()) {
      curve =
          on_gpu++ == 0 ? Curve{ChartColour::gpu} : Curve{ChartColour::gpu_at_best, Qt::DashLine};
    }
    drawing.explain(to_qt(series.name), curve.colour, curve.style);
    for (const SweepPoint& point : series.points) {
      xs.push_back(point.x);
      times.push_back(point.time.median);
      curve.dots.push_back(
          {{point.x, point.time.median},
           figure_tip(concat(series.name, " at ", figure_text(point.x), " (", sweep.label, ")"),
                      point.time)});
    }
    panel.curves.push_back(curve);
  }
  if (xs.empty()) return drawing;
  const auto [left, right] = std::ranges::minmax(xs);
  const double margin = std::max((right - left) / 40, 1e-3);
  panel.x = left > 0 && right >= 10 * left
                ? ChartAxis{to_qt(sweep.label), left / 1.2, right * 1.2, true}
                : ChartAxis{to_qt(sweep.label), left - margin, right + margin};
  const auto [least, most] = std::ranges::minmax(times);
  panel.y = most >= 10 * least ? ChartAxis{"ms", std::max(least, 1e-6) / 1.5, most * 1.5, true}
                               : ChartAxis{"ms", 0, most * 1.1};
  if (sweep.break_even)
    panel.markers.push_back(
        {*sweep.break_even, "break-even: " + to_qt(figure_text(*sweep.break_even))});
  drawing.panels = {panel};
  return drawing;
}

}  // namespace warplight
