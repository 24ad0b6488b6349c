#include "ui/charts/colours.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

// The ways of running a chain differ a thousandfold, so their totals share a logarithmic axis.
// Parts cannot be stacked on that, so each way's are shares of a bar of their own.
namespace warplight {
namespace {

struct Way {
  std::string name;
  bool on_gpu = true;
  Figure total;
  std::vector<Phase> phases = {};
  double startup_ms = 0;
};

std::vector<Way> ways_of(const Profile& profile) {
  std::vector<Way> ways;
  for (const Run& run : profile.runs) {
    const bool on_gpu = run.backend == BackendKind::cuda;
    const std::string_view processor = processor_of(run.backend);
    // The result is there before anything is freed.
    std::vector<Phase> first = run.first_phases;
    std::erase_if(first, [](const Phase& phase) { return phase.kind == SpanKind::release; });
    if (run.cold_ms() > 0) {
      ways.push_back({concat(processor, profile.images.size() > 1 ? " cold, first image" : " cold"),
                      on_gpu, Figure::of({run.cold_ms()}), first, run.startup_ms});
    }
    if (run.jpeg)
      ways.push_back({concat(processor, ", JPEG to JPEG"), on_gpu, *run.jpeg, run.jpeg_phases});
    if (!on_gpu) {
      ways.push_back({concat(processor, " warm"), false, run.wall, run.phases});
      continue;
    }
    if (run.phased && run.phase_strips == 1) {
      ways.push_back({"GPU warm, unsplit", true, *run.phased, run.phases});
      ways.push_back({concat("GPU warm, ", run.strips, " strips"), true, run.wall});
    } else {
      ways.push_back({"GPU warm", true, run.wall, run.phases});
    }
    if (run.pinned) ways.push_back({"GPU warm, pinned", true, *run.pinned});
    if (run.presented)
      ways.push_back({"GPU resident, to screen", true, *run.presented, run.presented_phases});
    if (run.resident) ways.push_back({"GPU resident", true, *run.resident, run.resident_phases});
  }
  return ways;
}

void add_shares(Drawing& drawing, Panel& panel, const Way& way) {
  const auto row = static_cast<double>(panel.rows.size());
  panel.rows.append("");
  if (way.phases.empty() && way.startup_ms == 0) {
    panel.bars.push_back({.area = Bar::in_row(row, 0, 0),
                          .colour = Qt::transparent,
                          .after = "only its total is measured"});
    return;
  }
  double parts_ms = way.startup_ms;
  for (const Phase& phase : way.phases) parts_ms += phase.time.median;
  const double whole_ms = std::max({parts_ms, way.total.median, 1e-9});
  double percent = 0;
  const auto add = [&](const QString& kind, QColor colour, double ms, const QString& tip) {
    if (ms <= 0) return;
    const double from = std::exchange(percent, percent + 100 * ms / whole_ms);
    panel.bars.push_back(
        {Bar::in_row(row, from, percent), drawing.explain(kind, colour), tip, ms_text(ms)});
  };
  add("start-up", ChartColour::startup, way.startup_ms,
      "Starting the driver and making the context\n" + ms_text(way.startup_ms) +
          ", once in a process");
  for (std::size_t index = 0; index < span_kind_names.size(); ++index) {
    const auto kind = static_cast<SpanKind>(index);
    QStringList tips;
    for (const Phase& phase : way.phases) {
      if (phase.kind != kind) continue;
      const bool only = std::ranges::count(way.phases, kind, &Phase::kind) == 1;
      tips.append(only ? figure_tip(phase.name, phase.time, phase.bytes)
                       : to_qt(phase.name) + ": " + ms_text(phase.time.median));
    }
    add(to_qt(name_of(kind)), colour_of(kind), total_ms(way.phases, kind), tips.join('\n'));
  }
  if (const double rest = whole_ms - parts_ms; rest > whole_ms / 200) {
    add("other", ChartColour::other, rest,
        "Between the phases: launching and waiting\n" + ms_text(rest));
  }
}

Panel images_panel(Drawing& drawing, const Profile& profile) {
  double least = 1e15;
  double most = 0;
  for (const ProfiledImage& image : profile.images) {
    for (const Figure& wall : image.wall) {
      least = std::min(least, wall.median);
      most = std::max(most, wall.median);
    }
  }
  Panel panel{.x = ChartAxis::decades("each image, warm, ms", least / 3, most), .width = 1.2};
  const bool has_gpu = profile.runs.front().backend == BackendKind::cuda;
  for (const ProfiledImage& image : profile.images) {
    if (image.wall.size() != profile.runs.size()) continue;
    panel.rows.append(to_qt(split(image.name, '/').back()));
    add_race(drawing, panel, concat(image.name, ", ", image.shape, ","),
             has_gpu ? &image.wall.front() : nullptr,
             has_gpu && image.wall.size() == 1 ? nullptr : &image.wall.back());
  }
  return panel;
}

}  // namespace

Drawing phases_drawing(const Profile& profile) {
  const std::vector<Way> ways = ways_of(profile);
  const auto [least, most] =
      std::ranges::minmax(ways, {}, [](const Way& way) { return way.total.median; });
  Drawing drawing;
  Panel totals{.x = ChartAxis::decades("total, ms (logarithmic)", least.total.median,
                                       most.total.median, 12)};
  Panel shares{.x = {"share of the time, %", 0, 100}, .width = 1.5};
  for (const Way& way : ways) {
    totals.rows.append(to_qt(way.name));
    totals.bars.push_back({.area = Bar::in_row(static_cast<double>(shares.rows.size()),
                                               totals.x.low, way.total.median),
                           .colour = way.on_gpu ? ChartColour::gpu : ChartColour::cpu,
                           .tip = figure_tip(way.name, way.total),
                           .after = ms_text(way.total.median)});
    add_shares(drawing, shares, way);
  }
  drawing.panels = {totals, shares};
  if (profile.images.size() > 1) drawing.panels.push_back(images_panel(drawing, profile));
  return drawing;
}

}  // namespace warplight
