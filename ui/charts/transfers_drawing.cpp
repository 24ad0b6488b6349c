#include <map>

#include "ui/charts/colours.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

Panel bus_panel(Drawing& drawing, const std::vector<Transfer>& rows) {
  Panel panel{.x = {"MB in one copy", 0.05, 1, true}, .y = {"GB/s", 0, 1}};
  std::map<std::pair<std::string, std::string>, Curve> curves;
  for (const Transfer& row : rows) {
    const bool up = row.group == bus_groups.front();
    const SpanKind kind = up ? SpanKind::upload : SpanKind::download;
    const Qt::PenStyle style = row.method == "pinned"     ? Qt::SolidLine
                               : row.method == "ordinary" ? Qt::DotLine
                                                          : Qt::DashLine;
    drawing.explain(to_qt(name_of(kind)), colour_of(kind));
    drawing.explain(to_qt(row.method), ChartColour::gpu, style);
    const QPointF place(static_cast<double>(row.bytes) / megabyte,
                        gigabytes_per_second(row.bytes, row.time.median));
    panel.x.high = std::max(panel.x.high, 1.3 * place.x());
    panel.y.high = std::max(panel.y.high, 1.1 * place.y());
    curves.try_emplace({row.group, row.method}, Curve{colour_of(kind), style})
        .first->second.dots.push_back(
            {place, figure_tip(concat(row.group, ", ", row.method), row.time, row.bytes)});
  }
  for (const auto& [name, curve] : curves) panel.curves.push_back(curve);
  // The colours first, and then the kinds of line.
  std::vector<LegendEntry> lines;
  std::ranges::partition_copy(std::exchange(drawing.legend, {}), std::back_inserter(drawing.legend),
                              std::back_inserter(lines),
                              [](const LegendEntry& entry) { return entry.line == Qt::NoPen; });
  drawing.legend.insert(drawing.legend.end(), lines.begin(), lines.end());
  return panel;
}

/// Each group under its name, with its fastest way picked out.
Panel contest_panel(Drawing& drawing, const std::vector<Transfer>& rows) {
  const auto median = [](const Transfer& row) { return row.time.median; };
  const auto [least, most] = std::ranges::minmax(rows, {}, median);
  Panel panel{.x = ChartAxis::decades("ms (logarithmic)", median(least), median(most), 40),
              .width = 0.9};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Transfer& row = rows[i];
    const auto area_to = [&](double ms) {
      return Bar::in_row(static_cast<double>(panel.rows.size()), panel.x.low, ms);
    };
    if (i == 0 || rows[i - 1].group != row.group) {
      panel.bars.push_back(
          {.area = area_to(panel.x.low), .colour = Qt::transparent, .after = to_qt(row.group)});
      panel.rows.append("");
    }
    const bool fastest = std::ranges::none_of(rows, [&](const Transfer& other) {
      return other.group == row.group && median(other) < median(row);
    });
    panel.bars.push_back(
        {.area = area_to(median(row)),
         .colour =
             fastest ? drawing.explain("fastest", ChartColour::gpu_at_best) : ChartColour::other,
         .tip = figure_tip(concat(row.group, ": ", row.method), row.time, row.bytes),
         .after = ms_text(median(row))});
    panel.rows.append(to_qt(row.method));
  }
  return panel;
}

}  // namespace

Drawing transfers_drawing(const Profile& profile) {
  std::array<std::vector<Transfer>, 3> parts;
  for (const Transfer& row : profile.transfers) {
    const bool by_size = std::ranges::count(bus_groups, row.group) > 0;
    parts.at(by_size ? 0 : row.group.starts_with("RGB") ? 2 : 1).push_back(row);
  }
  Drawing drawing;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts.at(i).empty())
      drawing.panels.push_back((i == 0 ? bus_panel : contest_panel)(drawing, parts.at(i)));
  }
  return drawing;
}

}  // namespace warplight
