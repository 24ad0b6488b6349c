#include "ui/charts/profile_drawings.h"

#include <cmath>

#include "engine/profiling/reports.h"
#include "ui/charts/colours.h"
#include "ui/qt_text.h"

namespace warplight {

Drawing drawing_of(const Profile& profile, ProfileView view) {
  if (const std::string why = why_empty(profile, view); !why.empty())
    return {.caption = to_qt(why)};
  switch (view) {
    case ProfileView::phases:
      return phases_drawing(profile);
    case ProfileView::steps:
      return steps_drawing(profile);
    case ProfileView::timeline:
      // The CPU's comes last, and on the same axis would leave the GPU's too small to read.
      return timeline_drawing(
          std::span(profile.traces).first(std::max<std::size_t>(profile.traces.size(), 2) - 1));
    case ProfileView::sweep:
      return sweep_drawing(*profile.sweep);
    case ProfileView::transfers:
      return transfers_drawing(profile);
  }
  return {};
}

QString figure_tip(const std::string& title, const Figure& time, std::size_t bytes) {
  std::string tip = concat(title, "\n", time_text(time.median));
  if (time.count == 1) tip += ", measured once";
  if (!std::isnan(time.uncertainty + time.mean + time.variance + time.minimum + time.p95)) {
    tip += concat(" ± ", figure_text(time.uncertainty), ", the median of ", time.count, "\nmean ",
                  figure_text(time.mean), ", standard deviation ",
                  figure_text(std::sqrt(time.variance)), "\nminimum ", figure_text(time.minimum),
                  ", 95th percentile ", figure_text(time.p95));
  }
  if (bytes > 0) {
    tip += concat("\n", bytes_text(bytes), " at ",
                  figure_text(gigabytes_per_second(bytes, time.median)), " GB/s");
  }
  return to_qt(tip);
}

void add_race(Drawing& drawing, Panel& panel, const std::string& title, const Figure* gpu,
              const Figure* cpu, int step) {
  const auto row = static_cast<double>(panel.rows.size() - 1);
  std::vector<Bar> bars;
  for (const Figure* time : {gpu, cpu}) {
    if (time == nullptr) continue;
    const char* name = time == gpu ? "GPU" : "CPU";
    bars.push_back(
        {.area = Bar::in_row(row, panel.x.low, std::max(time->median, panel.x.low)),
         .colour = drawing.explain(name, time == gpu ? ChartColour::gpu : ChartColour::cpu),
         .tip = figure_tip(concat(title, " on the ", name), *time),
         .inside = ms_text(time->median),
         .step = step});
  }
  if (bars.empty()) return;
  std::ranges::sort(bars, std::greater(), [](const Bar& bar) { return bar.area.right(); });
  std::swap(bars.front().inside, bars.front().after);
  panel.bars.insert(panel.bars.end(), bars.begin(), bars.end());
}

}  // namespace warplight
