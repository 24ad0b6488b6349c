#include "engine/profiling/sampler.h"

#include <map>

namespace warplight {
namespace {

double own_ms(const Span& span, const std::vector<Span>& allocations) {
  double ms = span.duration_ms();
  if (span.kind == SpanKind::allocate) return ms;
  for (const Span& allocation : allocations) {
    if (allocation.strip != span.strip) continue;
    ms -= std::max(
        std::min(span.end_ms, allocation.end_ms) - std::max(span.start_ms, allocation.start_ms),
        0.);
  }
  return std::max(ms, 0.);
}

}  // namespace

std::vector<Phase> phases_of(const std::vector<Span>& spans) {
  std::vector<Span> allocations;
  std::ranges::copy_if(spans, std::back_inserter(allocations),
                       [](const Span& span) { return span.kind == SpanKind::allocate; });
  std::vector<Phase> phases;
  std::map<std::string, int> seen_in_strip;
  std::map<std::pair<std::string, int>, std::size_t> places;
  int strip = 0;
  for (const Span& span : spans) {
    if (std::exchange(strip, span.strip) != span.strip) seen_in_strip.clear();
    const int turn = span.kind == SpanKind::allocate ? 0 : seen_in_strip[span.name]++;
    const auto [place, is_new] = places.try_emplace({span.name, turn}, phases.size());
    if (is_new) phases.push_back({span.kind, span.name, 0, {}});
    phases[place->second].bytes += span.bytes;
    phases[place->second].time.median += own_ms(span, allocations);
  }
  for (Phase& phase : phases) phase.time = Figure::of({phase.time.median});
  return phases;
}

Sampler::Sampler(ProfileOptions options, int figures, Profile& profile)
    : options_(std::move(options)), figures_(figures), profile_(profile) {
  // The buffer that empties the cache, four times its size, comes out of the budget.
  constexpr std::size_t eviction_bytes = 512 * megabyte;
  std::size_t& budget = options_.gpu_options.gpu_memory;
  if (options_.warm_cache || budget == 0) return;
  options_.warm_cache = budget < 2 * eviction_bytes;
  if (!options_.warm_cache) budget -= eviction_bytes;
}

int Sampler::device() const { return options_.gpu_options.first_device(); }

void Sampler::announce(const std::string& what) const {
  throw_if_stopped(options_.stop);
  if (options_.progress) options_.progress(std::min(1. * taken_ / figures_, 1.), what);
}

Figure Sampler::sample_self_timed(const std::string& what, Backend& backend,
                                  const std::function<double()>& run, Start start) {
  announce(what);
  ++taken_;
  const StoppingRule rule{options_.budget_ms / figures_};
  Samples samples;
  for (const double began = now_ms(); !rule.is_met(samples, now_ms() - began);) {
    throw_if_stopped(options_.stop);
    if (!options_.warm_cache) {
      backend.evict_cache();
      // A second time keeps the device busy for as long as the host takes to launch several passes.
      if (start == Start::queued) backend.evict_cache();
      if (start == Start::idle) backend.finish();
    }
    samples.add(run());
  }
  return Figure(samples);
}

Sampled Sampler::sample(const std::string& what, Backend& backend,
                        const std::function<Timeline()>& run, Start start) {
  Sampled sampled;
  std::vector<Samples> times;
  const auto timed = [&] {
    const double began = now_ms();
    Timeline timeline = run();
    const double ms = now_ms() - began;
    if (!timeline.spans.empty()) sampled.strips = timeline.spans.back().strip + 1;
    // Which lane gets which strip varies, so a pool can still grow in a warm run.
    std::erase_if(timeline.spans, [](const Span& span) { return span.kind == SpanKind::allocate; });
    sampled.phases = phases_of(timeline.spans);
    times.resize(sampled.phases.size());
    for (std::size_t i = 0; i < times.size(); ++i) times[i].add(sampled.phases[i].time.median);
    return ms;
  };
  sampled.total = sample_self_timed(what, backend, timed, start);
  for (std::size_t i = 0; i < times.size(); ++i) sampled.phases[i].time = Figure(times[i]);
  return sampled;
}

Workspace Sampler::resident_workspace(BackendKind kind, const Image& source) const {
  const Processor processor = processors_for(kind, options_.gpu_options).front();
  Workspace workspace(processor.open(), Workspace::Keep::source);
  if (processor.budget > 0) workspace.backend().set_limit(processor.budget);
  workspace.set_source(source);
  return workspace;
}

Screen* Sampler::screen_for(Screen::Way way, std::string_view left_out) {
  try {
    if (!options_.open_screen) throw Error("there is no display");
    if (!screen_) screen_ = options_.open_screen();
    if (const std::string problem = screen_->problem(way, device()); !problem.empty()) {
      throw Error(problem);
    }
    return screen_.get();
  } catch (const Error& error) {
    profile_.note(concat(left_out, " left out: ", error.what(), "."));
    return nullptr;
  }
}

}  // namespace warplight
