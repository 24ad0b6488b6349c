#include <cmath>

#include "ui/charts/colours.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

ChartAxis time_axis(const Steps& steps) {
  std::vector<double> times;
  for (const PassFigures& pass : steps.passes) {
    for (const std::optional<Figure>& time : {pass.gpu, pass.cpu}) {
      if (time) times.push_back(time->median);
    }
  }
  // The shortest bar must hold its label.
  return ChartAxis::decades("time of the pass, ms (logarithmic)", std::ranges::min(times) / 3,
                            std::ranges::max(times), 25);
}

std::string facts_of(const Steps& steps, std::size_t index) {
  const PassFigures& pass = steps.passes[index];
  std::string facts = concat(figure_text(pass.arithmetic), " ops/access");
  if (const auto bound = steps.bound_of(pass)) {
    facts = concat("bound by ", bound_names.at(static_cast<std::size_t>(*bound)), ", ", facts);
  }
  if (const auto saved = steps.saved_by_fusion(index)) {
    facts +=
        concat(*saved < 0 ? "; fusing costs " : "; fusing saves ", time_text(std::abs(*saved)));
  }
  return facts;
}

}  // namespace

Drawing steps_drawing(const Profile& profile) {
  const Steps& steps = profile.steps;
  Drawing drawing;
  Panel times{.x = time_axis(steps), .width = 1.1};
  Panel rates{.x = {"GB/s", 0, 1}, .width = 0.7};
  Panel facts{.x = {" ", 0, 1}, .width = 1.85, .bare = true};
  if (steps.floors) {
    rates.x = {to_qt(concat("GB/s; a copy reaches ", figure_text(steps.floors->copy_rate()))), 0,
               steps.floors->copy_rate()};
    rates.markers.push_back({steps.floors->copy_rate(), {}});
  }
  for (std::size_t i = 0; i < steps.passes.size(); ++i) {
    const PassFigures& pass = steps.passes[i];
    const auto row = static_cast<double>(i);
    const int step = pass.steps.empty() ? -1 : pass.steps.front();
    times.rows.append(to_qt(pass.name) + (pass.alone ? " alone" : ""));
    add_race(drawing, times, pass.name, pass.gpu ? &*pass.gpu : nullptr,
             pass.cpu ? &*pass.cpu : nullptr, step);

    const double rate = gigabytes_per_second(pass.bytes, pass.time().median);
    rates.rows.append("");
    rates.x.high = std::max(rates.x.high, rate);
    rates.bars.push_back(
        {.area = Bar::in_row(row, 0, rate),
         .colour = pass.gpu ? ChartColour::gpu : ChartColour::cpu,
         .tip = figure_tip(pass.name, pass.time(), pass.bytes),
         .after = to_qt(steps.floors ? fixed_text(100 * rate / steps.floors->copy_rate(), 0) + "%"
                                     : figure_text(rate)),
         .step = step});
    facts.rows.append("");
    facts.bars.push_back({.area = Bar::in_row(row, 0, 0),
                          .colour = Qt::transparent,
                          .after = to_qt(facts_of(steps, i))});
  }
  rates.x.high *= 1.35;
  drawing.panels = {times, rates, facts};
  return drawing;
}

}  // namespace warplight
