#include "engine/comparison/reports.h"

#include <utility>

#include "core/chain/chain_text.h"
#include "engine/comparison/words.h"
#include "engine/reports/json.h"
#include "engine/reports/text_table.h"

namespace warplight {
namespace {

constexpr int format_version = 1;

/// JSON has no infinity, and a script might take null for a pass.
double finite(double number) {
  constexpr double largest = std::numeric_limits<double>::max();
  return std::clamp(number, -largest, largest);
}

Json json_of(const Discrepancy& difference) {
  const bool differs = difference.differing > 0;
  return {{"max_error", finite(difference.max_error)},
          {"mean_error", difference.mean_error()},
          {"differing_pixels", difference.differing},
          {"differing_share", difference.share(difference.differing)},
          {"non_finite_pixels", difference.non_finite},
          {"psnr_db", differs ? Json(finite(difference.psnr_db())) : Json()},
          {"worst", differs ? Json{{"x", difference.worst.x}, {"y", difference.worst.y}} : Json()}};
}

Json json_of(const TableDifference& difference) {
  return {{"equal", !difference.differs()},
          {"rows", difference.rows},
          {"differing_rows", difference.differing_rows}};
}

Json steps_json(const Comparison& comparison, const Chain& chain) {
  const Trail trail = comparison.trail.value_or(Trail{});
  Json steps = Json::array();
  for (std::size_t i = 0; i < chain.size(); ++i) {
    if (!chain[i].enabled) continue;
    Json entry = {{"step", i + 1}, {"name", chain[i].operation().name}};
    // A step that nothing uses did not run.
    for (const StepComparison& step : trail.steps) {
      if (std::cmp_not_equal(step.step, i)) continue;
      entry["within_tolerance"] = step.within_tolerance();
      entry["tolerance"] = step.allowance.levels;
      entry["stray_share"] = step.allowance.stray_share;
      entry["own"] = json_of(step.own);
      entry["accumulated"] = json_of(step.accumulated);
      if (step.own_table) entry["own_table"] = json_of(*step.own_table);
      if (step.accumulated_table) entry["accumulated_table"] = json_of(*step.accumulated_table);
    }
    steps.push_back(std::move(entry));
  }
  return steps;
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::string text = concat(comparison.names[0], " against ", comparison.names[1], ", ",
                            to_text(comparison.shapes[0]), ": ", name_of(comparison.agreement()));
  if (comparison.tolerance) text += concat(" (--tolerance ", *comparison.tolerance, ")");
  text += '\n';
  for (const std::string& sentence : account_of(comparison)) text += sentence + '\n';
  text += '\n';
  for (auto [name, value] : figures_of(comparison)) {
    name.resize(18, ' ');
    text += concat(name, value, '\n');
  }
  const Discrepancy& whole = comparison.whole;
  if (whole.differing > 0) {
    TextTable errors({"error in levels", "pixels"});
    for (std::size_t bin = 0; bin < Discrepancy::bins; ++bin) {
      if (whole.histogram.at(bin) > 0) errors.add({bin_text(bin), concat(whole.histogram.at(bin))});
    }
    text += '\n' + errors.text();
  }
  if (comparison.trail && !comparison.trail->steps.empty()) {
    TextTable steps({"step", "its own error", "allowed", "error so far"});
    for (const StepComparison& step : comparison.trail->steps) {
      const auto cells = cells_of(step);
      steps.add({cells.begin(), cells.end()});
    }
    text += '\n' + steps.text();
  }
  return text;
}

std::string comparison_json(const Comparison& comparison, const std::string& image,
                            const Chain& chain) {
  Json json = {
      {"version", format_version},
      {"image", image},
      {"chain", chain_line(chain)},
      {"pair", comparison.names},
      {"shapes", Json::array({to_text(comparison.shapes[0]), to_text(comparison.shapes[1])})},
      {"verdict", name_of(comparison.agreement())},
      {"tolerance", comparison.tolerance ? Json(*comparison.tolerance) : Json()},
      {"pixels", comparison.whole.pixels}};
  json.update(json_of(comparison.whole));
  json["ssim"] = comparison.ssim;
  json["differing_by_channel"] = comparison.whole.by_channel;
  Json& histogram = json["histogram"] = Json::array();
  for (std::size_t bin = 0; bin < Discrepancy::bins; ++bin) {
    histogram.push_back(
        {{"up_to", bin + 1 < Discrepancy::bins ? Json(Discrepancy::bin_top(bin)) : Json()},
         {"pixels", comparison.whole.histogram.at(bin)}});
  }
  const StepComparison* culprit = comparison.trail ? comparison.trail->culprit() : nullptr;
  json["first_step_past_tolerance"] = culprit != nullptr ? Json(culprit->step + 1) : Json();
  json["steps"] = steps_json(comparison, chain);
  json["account"] = account_of(comparison);
  return json_text(json);
}

}  // namespace warplight
