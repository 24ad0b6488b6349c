#include "engine/profiling/baseline.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "engine/profiling/verdict.h"
#include "engine/reports/text_table.h"

namespace warplight {
namespace {

/// Two processes differ by more than the samples of either do: in clocks, pages and neighbours.
double margin_ms(const Figure& before) {
  constexpr double between_processes = 0.1;
  constexpr double resolution_ms = 0.005;
  return std::max(between_processes * before.median, resolution_ms);
}

/// Three standard errors of the difference.
double doubt_ms(const Change& change) {
  return 3 * std::hypot(std::fmax(change.before.uncertainty, 0),
                        std::fmax(change.after.uncertainty, 0));
}

std::string share_of_before(const Change& change, double ms) {
  return fixed_text(100 * ms / change.before.median, 0) + "%";
}

std::string difference_text(const Change& change) {
  const double difference = change.after.median - change.before.median;
  return concat(difference < 0 ? "" : "+", share_of_before(change, difference));
}

/// The first of the totals that fare worst.
const Change& worst_of(const std::vector<Change>& changes) {
  return *std::ranges::max_element(changes, {}, [](const Change& change) {
    return std::pair(change.decides, change.outcome());
  });
}

/// Only a process's first run is cold.
void keep_cold_figures(const Profile& first, Profile& later) {
  for (Run& run : later.runs) {
    const Run* cold = first.run(run.backend);
    if (cold == nullptr) continue;
    for (const auto figure :
         {&Run::first_run_ms, &Run::first_run_extra_ms, &Run::loading_ms, &Run::streams_ms})
      run.*figure = cold->*figure;
    run.first_phases = cold->first_phases;
  }
  later.verdict = verdict_of(later);
}

void compare_runs(const Run& before, const Run& after, BaselineReport& report) {
  const auto add = [&](std::string_view name, const std::optional<Figure>& was,
                       const std::optional<Figure>& is, bool decides) {
    const std::string title = concat(name_of(after.backend), ", ", name);
    if (was && is) report.changes.push_back({title, *was, *is, decides});
    if (was && !is) report.unmeasured.push_back(title);
  };
  add("host to host", before.wall, after.wall, true);
  add("pinned", before.pinned, after.pinned, true);
  add("resident", before.resident, after.resident, true);
  auto next = before.phases.begin();
  for (const Phase& phase : after.phases) {
    const auto same = std::ranges::find(next, before.phases.end(), phase.name, &Phase::name);
    if (same == before.phases.end()) continue;
    add(phase.name, same->time, phase.time, false);
    next = same + 1;
  }
}

}  // namespace

double Change::noise_ms() const { return std::max(margin_ms(before), doubt_ms(*this)); }

Outcome Change::outcome() const {
  // To pass, the doubt must not reach this many margins.
  constexpr double ruled_out = 2.5;
  const double difference = after.median - before.median;
  if (difference > noise_ms()) return Outcome::slower;
  const double margin = margin_ms(before);
  return difference <= margin && difference + doubt_ms(*this) <= ruled_out * margin
             ? Outcome::no_slower
             : Outcome::unclear;
}

Outcome BaselineReport::outcome() const {
  return std::max(worst_of(changes).outcome(),
                  unmeasured.empty() ? Outcome::no_slower : Outcome::unclear);
}

std::string BaselineReport::verdict() const {
  const Change& worst = worst_of(changes);
  const std::string figure = concat('"', worst.name, "\" is at ", difference_text(worst), " ± ",
                                    share_of_before(worst, worst.noise_ms()));
  if (worst.outcome() == Outcome::slower)
    return concat("A regression: ", figure, " against the baseline.");
  if (!unmeasured.empty())
    return concat("Not clear: the baseline has \"", unmeasured.front(),
                  "\", which was not measured now. Give --backend to check only one backend.");
  if (worst.outcome() == Outcome::no_slower)
    return notes.empty() ? "No regression."
                         : "No regression, but the two are not alike. " + notes.front();
  return concat(
      "Not clear: ", figure, " against the baseline. ",
      worst.before.uncertainty > worst.after.uncertainty ? "Save the baseline" : "Measure",
      " again while the computer is quiet.");
}

std::string BaselineReport::table() const {
  TextTable table({"against the baseline", "was, ms", "is, ms", "change", "noise", ""});
  constexpr std::array<const char*, 3> words = {"", "not clear", "slower"};
  for (const Change& change : changes) {
    const bool faster = change.before.median - change.after.median > change.noise_ms();
    table.add({(change.decides ? "  " : "    ") + change.name, fixed_text(change.before.median, 3),
               fixed_text(change.after.median, 3), difference_text(change),
               "±" + share_of_before(change, change.noise_ms()),
               faster ? "faster" : words.at(static_cast<std::size_t>(change.outcome()))});
  }
  std::string text = table.text();
  for (const std::string& note : notes) text += note + '\n';
  return text;
}

BaselineReport measure_until_clear(Profile& profile, const Profile& baseline, bool named,
                                   const std::function<Profile(int effort)>& measure) {
  constexpr int most_effort = 8;
  BaselineReport report = compare_with_baseline(profile, baseline, named);
  Outcome last = Outcome::no_slower;
  for (int effort = 2; effort <= most_effort; effort *= 2) {
    const Outcome now = worst_of(report.changes).outcome();
    // One disturbed second must not fail a build.
    if (now == Outcome::no_slower || (now == Outcome::slower && last == now)) break;
    last = now;
    Profile again = measure(effort);
    keep_cold_figures(profile, again);
    profile = std::move(again);
    report = compare_with_baseline(profile, baseline, named);
  }
  return report;
}

BaselineReport compare_with_baseline(const Profile& profile, const Profile& baseline, bool named) {
  BaselineReport report;
  for (const Run& before : baseline.runs) {
    if (const Run* after = profile.run(before.backend)) {
      compare_runs(before, *after, report);
    } else if (named) {
      report.notes.push_back(
          concat("The baseline's run on ", name_of(before.backend), " was left out by --backend."));
    } else {
      report.unmeasured.emplace_back(name_of(before.backend));
    }
  }
  if (report.changes.empty()) {
    throw Error(concat("the baseline was measured on ", name_of(baseline.runs.front().backend),
                       " and this run on ", name_of(profile.runs.front().backend),
                       ", so nothing can be compared"));
  }
  const auto differs = [&](std::string_view what, const std::string& was, const std::string& is) {
    if (was != is)
      report.notes.push_back(
          concat("The baseline has another ", what, ": ", was.empty() ? "none" : was, "."));
  };
  differs("chain", baseline.chain, profile.chain);
  differs("image", to_text(baseline.input), to_text(profile.input));
  differs("number of images", concat(baseline.images.size()), concat(profile.images.size()));
  differs("GPU", baseline.machine.gpu, profile.machine.gpu);
  differs("driver", baseline.machine.driver, profile.machine.driver);
  differs("CPU", baseline.machine.cpu, profile.machine.cpu);
  differs("number of threads", concat(baseline.machine.threads), concat(profile.machine.threads));
  return report;
}

}  // namespace warplight
