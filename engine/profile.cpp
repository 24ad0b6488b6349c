#include "engine/profile.h"

#include <map>

#include "core/chain_text.h"
#include "engine/workspace.h"

namespace warplight {
namespace {

/// Adds one run's spans to the phases. Each strip repeats the spans of the first, and is added to
/// it.
void add_to_phases(std::vector<Phase>& phases, std::vector<Span> spans) {
  std::erase_if(spans, [](const Span& span) { return span.kind == SpanKind::allocate; });
  std::vector<Span> merged;
  std::map<std::string, int> seen_in_strip;
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (const Span& span : spans) {
    const auto [place, is_new] =
        places.try_emplace({span.name, seen_in_strip[span.name]++}, merged.size());
    if (is_new) {
      merged.push_back(span);
    } else {
      merged[place->second].end_ms += span.duration_ms();
      merged[place->second].bytes += span.bytes;
    }
    if (span.kind == SpanKind::download) seen_in_strip.clear();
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
      : image_(image), plan_(plan), options_(options), stop_(std::move(stop)) {}

  Run run(std::unique_ptr<Backend> backend, double budget_ms) {
    Run run;
    run.backend = backend->kind();
    const bool on_gpu = run.backend == BackendKind::cuda;
    budget_ms_ = on_gpu ? budget_ms / 3 : budget_ms;
    Workspace workspace(std::move(backend), Workspace::Keep::nothing);
    workspace.set_source(image_);

    // The baseline is always the CPU's ordinary run, which strips would only slow.
    const int strips = on_gpu ? options_.strips : 1;
    const Image result(plan_.output());
    const Target ordinary = Target::host(result.rows());
    const double start = now_ms();
    workspace.render(plan_, ordinary, stop_, strips);
    run.first_run_ms = now_ms() - start;
    run.wall = sample(workspace, ordinary, strips, &run.phases);
    if (!on_gpu) return run;

    const Image pinned = workspace.backend().allocate_host(image_.shape());
    const Image pinned_result = workspace.backend().allocate_host(plan_.output());
    copy_rows(image_.rows(), pinned.rows());
    workspace.set_source(pinned);
    run.pinned = sample(workspace, Target::host(pinned_result.rows()), strips);

    workspace.set_keep(Workspace::Keep::source);
    const Plane plane = workspace.backend().allocate(plan_.output(), plan_.output().bounds());
    const Target on_device = workspace.backend().target_for(plane);
    workspace.render(plan_, on_device, stop_);
    run.resident = sample(workspace, on_device, 1);
    return run;
  }

 private:
  /// Times whole renders by the host's clock, until the median is steady or the time is spent.
  Samples sample(Workspace& workspace, const Target& target, int strips,
                 std::vector<Phase>* phases = nullptr) const {
    constexpr int fewest_samples = 5;
    constexpr int most_samples = 1000;
    Samples wall;
    const double deadline = now_ms() + budget_ms_;
    while (wall.count() < fewest_samples ||
           (!wall.steady() && wall.count() < most_samples && now_ms() < deadline)) {
      if (!options_.warm_cache) {
        workspace.backend().evict_cache();
        workspace.backend().finish();
      }
      const double start = now_ms();
      const Timeline timeline = workspace.render(plan_, target, stop_, strips);
      wall.add(now_ms() - start);
      if (phases != nullptr) add_to_phases(*phases, timeline.spans);
    }
    return wall;
  }

  const Image& image_;
  const Plan& plan_;
  const ProfileOptions& options_;
  std::stop_token stop_;
  double budget_ms_ = 0;
};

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

Profile profile_chain(const Image& image, const Chain& chain, const ProfileOptions& options,
                      const std::stop_token& stop) {
  const Plan plan = plan_chain(chain, image.shape(), options.fusion);
  Profile profile;
  profile.chain = chain_line(chain);
  profile.input = plan.input();
  profile.output = plan.output();

  // This comes before any other call to CUDA, so that all of its start-up is counted.
  const double start = now_ms();
  ChosenBackend first = choose_backend(options.backend, options.device);
  const double startup_ms = now_ms() - start;
  profile.machine = describe_machine(options.device);
  if (!first.fallback_reason.empty()) {
    profile.notes.push_back("The GPU was not measured: " + first.fallback_reason + ".");
  }

  for (const Pass& pass : plan.passes) {
    if (options.strips > 1 && pass.sees_whole_image()) {
      profile.notes.push_back(pass.name() + " needs the whole image, so the work was not split.");
    }
  }

  const bool both = !options.backend && first.backend->kind() == BackendKind::cuda;
  const double budget_ms = both ? options.budget_ms / 2 : options.budget_ms;
  Measurement measurement(image, plan, options, stop);
  profile.runs.push_back(measurement.run(std::move(first.backend), budget_ms));
  profile.runs.back().startup_ms = startup_ms;
  if (both) profile.runs.push_back(measurement.run(make_backend(BackendKind::cpu), budget_ms));
  profile.verdict = verdict_of(profile);
  return profile;
}

}  // namespace warplight
