#include "engine/profile.h"

#include <map>

#include "core/chain_text.h"

namespace warplight {
namespace {

int strips_in(const Timeline& timeline) { return timeline.spans.back().strip + 1; }

/// Adds one run's spans to the phases. Each strip repeats the spans of the first, and is added to
/// it.
void add_to_phases(std::vector<Phase>& phases, std::vector<Span> spans) {
  std::erase_if(spans, [](const Span& span) { return span.kind == SpanKind::allocate; });
  std::vector<Span> merged;
  std::map<std::string, int> seen_in_strip;
  std::map<std::pair<std::string, int>, std::size_t> places;
  int strip = 0;
  for (const Span& span : spans) {
    if (std::exchange(strip, span.strip) != span.strip) seen_in_strip.clear();
    const auto [place, is_new] =
        places.try_emplace({span.name, seen_in_strip[span.name]++}, merged.size());
    if (is_new) {
      merged.push_back(span);
    } else {
      merged[place->second].end_ms += span.duration_ms();
      merged[place->second].bytes += span.bytes;
    }
  }
  phases.resize(merged.size());
  for (std::size_t i = 0; i < merged.size(); ++i) {
    phases[i].kind = merged[i].kind;
    phases[i].name = merged[i].name;
    phases[i].bytes = merged[i].bytes;
    phases[i].time.add(merged[i].duration_ms());
  }
}

/// Measures one backend on one job.
class Measurement {
 public:
  Measurement(const Image& image, const Plan& plan, const ProfileOptions& options,
              std::stop_token stop)
      : pipeline_{image, plan}, options_(options), stop_(std::move(stop)) {}

  Run run(std::unique_ptr<Streamer> streamer, double budget_ms) {
    Run run;
    run.backend = streamer->backend().kind();
    const bool on_gpu = run.backend == BackendKind::cuda;
    budget_ms_ = on_gpu ? budget_ms / 4 : budget_ms;
    time_from_host(*streamer, run);
    const std::vector<std::string> dropped = streamer->take_notices();
    notes.insert(notes.end(), dropped.begin(), dropped.end());
    streamer.reset();
    if (on_gpu) run.resident = time_resident();
    return run;
  }

  std::vector<std::string> notes;

 private:
  void time_from_host(Streamer& streamer, Run& run) {
    const bool on_gpu = run.backend == BackendKind::cuda;
    // The baseline is always the CPU's ordinary run, which strips would only slow.
    const int strips = on_gpu ? options_.strips : 1;
    const Image result(pipeline_.plan.output());
    const auto render = [&](int count, bool for_phases) {
      streamer.set_timed(for_phases);
      const Timeline timeline = streamer.render(pipeline_, result.rows(), stop_, count);
      if (count == strips) run.strips = strips_in(timeline);
      if (for_phases) run.phase_strips = strips_in(timeline);
      return for_phases ? timeline : Timeline{};
    };
    const double start = now_ms();
    render(strips, false);
    run.first_run_ms = now_ms() - start;
    // Timing the phases would slow strips down, so the total comes from other runs.
    const bool apart = run.strips > 1;
    run.wall = sample(
        streamer.backend(), [&] { return render(strips, !apart); }, &run.phases);
    if (!on_gpu) return;

    const Pipeline pinned{streamer.backend().allocate_host(pipeline_.plan.input()), pipeline_.plan};
    const Image pinned_result = streamer.backend().allocate_host(pipeline_.plan.output());
    copy_rows(pipeline_.source.rows(), pinned.source.rows());
    const auto between_pinned = [&] {
      return streamer.render(pinned, pinned_result.rows(), stop_, strips);
    };
    streamer.set_timed(false);
    between_pinned();
    run.pinned = sample(streamer.backend(), between_pinned);
    if (!apart) return;
    const int phase_strips = std::max(strips, 1);
    render(phase_strips, true);
    sample(
        streamer.backend(), [&] { return render(phase_strips, true); }, &run.phases);
  }

  std::optional<Samples> time_resident() try {
    const Worker worker = workers_for(BackendKind::cuda, options_.sharing).front();
    Workspace workspace(worker.open(), Workspace::Keep::source);
    Backend& backend = workspace.backend();
    if (worker.budget > 0) backend.set_limit(worker.budget);
    workspace.set_source(pipeline_.source);
    const Plan& plan = pipeline_.plan;
    const Plane plane = backend.allocate(plan.output(), plan.output().bounds());
    const auto render = [&] { return workspace.render(plan, backend.target_for(plane), stop_); };
    render();
    return sample(backend, render);
  } catch (const OutOfMemory&) {
    notes.emplace_back("The image does not fit the GPU's memory, so there is no resident time.");
    return std::nullopt;
  }

  /// Times whole renders by the host's clock, until the median is steady or the time is spent.
  template <class Render>
  Samples sample(Backend& backend, Render render, std::vector<Phase>* phases = nullptr) const {
    constexpr int fewest_samples = 5;
    constexpr int most_samples = 1000;
    Samples wall;
    const double deadline = now_ms() + budget_ms_;
    while (wall.count() < fewest_samples ||
           (!wall.steady() && wall.count() < most_samples && now_ms() < deadline)) {
      if (!options_.warm_cache) {
        backend.evict_cache();
        backend.finish();
      }
      const double start = now_ms();
      const Timeline timeline = render();
      wall.add(now_ms() - start);
      if (phases != nullptr && !timeline.spans.empty()) add_to_phases(*phases, timeline.spans);
    }
    return wall;
  }

  Pipeline pipeline_;
  const ProfileOptions& options_;
  std::stop_token stop_;
  double budget_ms_ = 0;
};

/// Says what a reader could not tell from phases that do not add up to the total.
std::optional<std::string> overlap_note(const Run& run) {
  if (run.backend != BackendKind::cuda || run.strips == 1) return std::nullopt;
  return concat("The GPU's totals are of ", run.strips, " strips, which overlap. Its phases are ",
                run.phase_strips == 1 ? "of an unsplit run." : "sums over the strips.");
}

}  // namespace

double Run::total_ms(SpanKind kind) const {
  double total = 0;
  for (const Phase& phase : phases) total += phase.kind == kind ? phase.time.median() : 0;
  return total;
}

const Run* Profile::run(BackendKind backend) const {
  const auto found = std::ranges::find(runs, backend, &Run::backend);
  return found == runs.end() ? nullptr : &*found;
}

Profile profile_chain(const Image& image, const Chain& chain, ProfileOptions options,
                      const std::stop_token& stop) {
  const Plan plan = plan_chain(chain, image.shape(), options.fusion);
  Profile profile;
  profile.chain = chain_line(chain);
  profile.input = plan.input();
  profile.output = plan.output();

  // The buffer that empties the cache, four times its size, comes out of the budget.
  constexpr std::size_t eviction_bytes = 512 * megabyte;
  std::size_t& budget = options.sharing.gpu_memory;
  const bool cannot_evict = !options.warm_cache && budget > 0 && budget < 2 * eviction_bytes;
  options.warm_cache |= cannot_evict;
  if (!options.warm_cache && budget > 0) budget -= eviction_bytes;

  // This comes before any other call to CUDA, so that all of its start-up is counted.
  const double start = now_ms();
  ChosenStreamer first = choose_streamer(options.backend, options.sharing);
  const double startup_ms = now_ms() - start;
  profile.machine =
      describe_machine(options.sharing.devices.empty() ? 0 : options.sharing.devices[0]);
  if (!first.fallback_reason.empty()) {
    profile.notes.push_back("The GPU was not measured: " + first.fallback_reason + ".");
  }

  const bool both = !options.backend && first.streamer->backend().kind() == BackendKind::cuda;
  const double budget_ms = both ? options.budget_ms / 2 : options.budget_ms;
  Measurement measurement(image, plan, options, stop);
  profile.runs.push_back(measurement.run(std::move(first.streamer), budget_ms));
  profile.runs.back().startup_ms = startup_ms;
  if (both) {
    profile.runs.push_back(
        measurement.run(std::make_unique<Streamer>(workers_for(BackendKind::cpu)), budget_ms));
  }
  profile.notes.insert(profile.notes.end(), measurement.notes.begin(), measurement.notes.end());
  if (cannot_evict && profile.run(BackendKind::cuda) != nullptr) {
    profile.notes.emplace_back(
        "The GPU's cache was left warm: emptying it takes a budget of 1024 MB.");
  }
  if (const auto note = overlap_note(profile.runs.front())) profile.notes.push_back(*note);
  for (const Pass& pass : plan.passes) {
    if (profile.runs.front().strips > 1 && pass.sees_whole_image() && !pass.gathers()) {
      profile.notes.push_back(pass.name() + " needs the whole image, so it was not split.");
    }
  }
  profile.verdict = verdict_of(profile);
  return profile;
}

}  // namespace warplight
