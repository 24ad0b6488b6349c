#include "engine/profiling/baseline.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "engine/text_table.h"

namespace warplight {
namespace {

void compare_runs(const Run& before, const Run& after, std::vector<Change>& changes) {
  const auto add = [&](std::string_view name, const Figure& was, const Figure& is, bool decides) {
    changes.push_back({concat(name_of(after.backend), ", ", name), was, is, decides});
  };
  add("host to host", before.wall, after.wall, true);
  if (before.pinned && after.pinned) add("pinned", *before.pinned, *after.pinned, true);
  if (before.resident && after.resident) add("resident", *before.resident, *after.resident, true);
  auto next = before.phases.begin();
  for (const Phase& phase : after.phases) {
    const auto same = std::ranges::find(next, before.phases.end(), phase.name, &Phase::name);
    if (same == before.phases.end()) continue;
    add(phase.name, same->time, phase.time, false);
    next = same + 1;
  }
}

}  // namespace

double Change::noise_ms() const {
  // Two processes differ by more than the samples of either do: in clocks, pages and neighbours.
  constexpr double between_processes = 0.1;
  constexpr double resolution_ms = 0.005;
  double noise = std::max(between_processes * before.median, resolution_ms);
  noise = std::fmax(noise, 3 * std::hypot(before.uncertainty, after.uncertainty));
  return std::fmax(noise, before.spread + after.spread);
}

bool BaselineReport::regressed() const {
  return std::ranges::any_of(
      changes, [](const Change& change) { return change.decides && change.slower(); });
}

void BaselineReport::take_best_of(const BaselineReport& again) {
  for (std::size_t i = 0; i < std::min(changes.size(), again.changes.size()); ++i) {
    const Change& other = again.changes[i];
    if (other.name == changes[i].name && other.after.median < changes[i].after.median)
      changes[i] = other;
  }
}

std::string BaselineReport::text() const {
  TextTable table({"against the baseline", "was, ms", "is, ms", "change", "noise", ""});
  for (const Change& change : changes) {
    const auto share = [&](double ms) {
      return fixed_text(100 * ms / change.before.median, 0) + "%";
    };
    const double difference = change.after.median - change.before.median;
    table.add({(change.decides ? "  " : "    ") + change.name, fixed_text(change.before.median, 3),
               fixed_text(change.after.median, 3),
               concat(difference < 0 ? "" : "+", share(difference)), "±" + share(change.noise_ms()),
               change.slower()   ? "slower"
               : change.faster() ? "faster"
                                 : ""});
  }
  std::string text = table.text();
  for (const std::string& note : notes) text += note + '\n';
  return text + (regressed() ? "A regression: a total is slower than noise explains.\n"
                             : "No regression.\n");
}

BaselineReport compare_with_baseline(const Profile& profile, const Profile& baseline) {
  BaselineReport report;
  for (const Run& before : baseline.runs) {
    if (const Run* after = profile.run(before.backend)) {
      compare_runs(before, *after, report.changes);
    } else {
      report.notes.push_back(
          concat("The baseline's run on ", name_of(before.backend), " was not measured now."));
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
