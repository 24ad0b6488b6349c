#include "engine/profiling/profiler.h"

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "engine/files/image_file.h"
#include "engine/files/step_files.h"
#include "engine/profiling/steps.h"
#include "engine/profiling/timed_chain.h"
#include "engine/profiling/transfers.h"
#include "engine/profiling/verdict.h"
#include "engine/raw/developing.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

using Memory = TimedChain::Memory;
using Spans = TimedChain::Spans;

double kernels_ms(const std::vector<Phase>& phases) {
  return total_ms(phases, SpanKind::convert) + total_ms(phases, SpanKind::kernel);
}

/// The figures that every image of a list has.
Run measure_run(TimedChain& timed, int strips, bool is_first) {
  Run run;
  run.backend = timed.backend();
  const bool on_gpu = run.backend == BackendKind::cuda;
  // The baseline is always the CPU's ordinary run, which strips would only slow.
  if (!on_gpu) strips = 1;
  const int phase_strips = std::max(strips, 1);
  const Sampled first = is_first ? timed.first_run(phase_strips) : Sampled{};
  const Sampled phased = timed.streamed(Memory::ordinary, phase_strips, Spans::timed);
  run.phases = phased.phases;
  run.wall = phased.total;
  run.strips = run.phase_strips = phased.strips;
  run.first_run_ms = first.total.median;
  run.first_phases = first.phases;
  run.first_run_extra_ms = std::max(run.first_run_ms - phased.total.median, 0.);
  if (!on_gpu) return run;

  run.loading_ms = std::max(kernels_ms(first.phases) - kernels_ms(phased.phases), 0.);
  if (strips != 1 || phased.strips > 1) {
    const Sampled whole = timed.streamed(Memory::ordinary, strips, Spans::untimed);
    if (whole.strips > 1) {
      run.phased = std::exchange(run.wall, whole.total);
      run.strips = whole.strips;
      run.streams_ms = std::max(timed.warm_up_ms() - whole.total.median, 0.);
    }
  }
  run.pinned = timed.streamed(Memory::pinned, strips, Spans::untimed).total;
  return run;
}

void add_phases(std::vector<Phase>& sum, const std::vector<Phase>& more) {
  auto next = sum.begin();
  for (const Phase& phase : more) {
    const auto found = std::ranges::find(next, sum.end(), phase.name, &Phase::name);
    if (found == sum.end()) {
      next = sum.insert(next, phase) + 1;
    } else {
      found->bytes += phase.bytes;
      found->time += phase.time;
      next = found + 1;
    }
  }
}

void add_run(Run& sum, const Run& more) {
  if (sum.phased || more.phased) {
    sum.phased = sum.phased.value_or(sum.wall) += more.phased.value_or(more.wall);
  }
  sum.wall += more.wall;
  add_phases(sum.phases, more.phases);
  add_phases(sum.resident_phases, more.resident_phases);
  add_phases(sum.presented_phases, more.presented_phases);
  add_phases(sum.jpeg_phases, more.jpeg_phases);
  for (const auto way : {&Run::pinned, &Run::resident, &Run::presented, &Run::jpeg}) {
    sum.*way = sum.*way && more.*way ? std::optional(*(sum.*way) += *(more.*way)) : std::nullopt;
  }
  if (!sum.resident) sum.resident_phases.clear();
  if (!sum.presented) sum.presented_phases.clear();
  if (!sum.jpeg) sum.jpeg_phases.clear();
  sum.strips = std::max(sum.strips, more.strips);
  sum.phase_strips = std::max(sum.phase_strips, more.phase_strips);
}

/// A pass has one time in every view. The resident run's is the truest, because it starts from an
/// empty cache and holds none of the host's launching.
void take_kernel_times(std::vector<Phase>& phases, const std::vector<Phase>& resident) {
  auto next = resident.begin();
  for (Phase& phase : phases) {
    const auto same = std::ranges::find(next, resident.end(), phase.name, &Phase::name);
    if (phase.kind != SpanKind::kernel || same == resident.end()) continue;
    phase = *same;
    next = same + 1;
  }
}

void measure_on_the_gpu(Run& run, TimedChain& timed, Sampler& sampler) {
  const Fusion fusion = sampler.options().fusion;
  const auto total = timed.resident(fusion, Spans::untimed);
  const auto phased = total ? timed.resident(fusion, Spans::timed) : std::nullopt;
  if (!phased) return;
  run.resident = total->total;
  run.resident_phases = phased->phases;
  if (run.phase_strips == 1) take_kernel_times(run.phases, run.resident_phases);
  Screen* screen = sampler.screen_for(Screen::Way::interop, "Presenting and the interop rows are");
  if (screen == nullptr) return;
  if (const auto shown = timed.shown(*screen, Screen::Way::interop)) {
    run.presented = shown->total;
    run.presented_phases = shown->phases;
  }
}

void measure_steps(const Run& run, TimedChain& timed, Sampler& sampler) {
  Steps& steps = sampler.profile().steps;
  const bool on_gpu = run.backend == BackendKind::cuda;
  if (on_gpu && !run.resident) return;
  const auto phases_with = [&](Fusion fusion) {
    if (fusion == sampler.options().fusion) return on_gpu ? run.resident_phases : run.phases;
    return timed.resident(fusion, Spans::timed).value_or(Sampled{}).phases;
  };
  const bool fuses = std::ranges::any_of(steps.passes, &PassFigures::alone);
  const std::vector<Phase> fused = phases_with(fuses ? Fusion::on : sampler.options().fusion);
  add_times(steps.passes, run.backend, {timed.plan(Fusion::on), fused},
            {timed.plan(Fusion::off), fuses ? phases_with(Fusion::off) : fused});
  if (on_gpu) steps.floors = measure_floors(sampler);
}

void measure_traces(TimedChain& timed, Sampler& sampler) {
  std::vector<Trace>& traces = sampler.profile().traces;
  const BackendKind backend = timed.backend();
  if (backend != BackendKind::cuda) {
    traces.push_back(timed.trace(std::string(processor_of(backend)), Memory::ordinary, 1));
    return;
  }
  const int strips = sampler.options().strips;
  traces.push_back(timed.trace("GPU, pinned memory", Memory::pinned, strips));
  traces.push_back(timed.trace("GPU, ordinary memory", Memory::ordinary, strips));
}

void add_notes(Profile& profile, const Plan& plan, bool cache_left_warm) {
  if (!is_release_build()) {
    profile.warnings.emplace_back(
        "This is a debug or sanitizer build, whose times are far longer than a release build's.");
  }
  std::ranges::copy(noise_warnings(profile), std::back_inserter(profile.warnings));
  if (profile.images.size() > 1) {
    profile.note("The first run, the steps and the other views are of the first image.");
  }
  const Run* gpu = profile.run(BackendKind::cuda);
  if (gpu == nullptr) return;
  if (cache_left_warm) {
    profile.note("The GPU's cache was left warm: emptying it takes a budget of 1024 MB.");
  }
  if (gpu->strips == 1) return;
  profile.note(concat("The GPU's totals are of ", gpu->strips,
                      " strips, which overlap. Its phases are ",
                      gpu->phase_strips == 1 ? "of an unsplit run." : "sums over the strips."));
  for (const Pass& pass : plan.passes) {
    if (pass.sees_whole_image() && !pass.gathers()) {
      profile.note(pass.name() + " needs the whole image, so it was not split.");
    }
  }
}

std::vector<std::unique_ptr<Streamer>> open_streamers(const ProfileOptions& options,
                                                      Profile& profile) {
  ChosenStreamer first = choose_streamer(options.backend, options.gpu_options);
  if (!first.fallback_reason.empty()) {
    profile.note("The GPU was not measured: " + first.fallback_reason + ".");
  }
  std::vector<std::unique_ptr<Streamer>> streamers;
  streamers.push_back(std::move(first.opened));
  if (!options.backend && streamers.front()->backend().kind() == BackendKind::cuda) {
    streamers.push_back(std::make_unique<Streamer>(processors_for(BackendKind::cpu)));
  }
  return streamers;
}

}  // namespace

Profile profile_chain(const std::vector<Subject>& subjects, const Chain& chain,
                      const ProfileOptions& options) {
  Profile profile;
  profile.fused = options.fusion == Fusion::on;
  const bool gpu_wanted = allows_gpu(options.backend);
  const int count = static_cast<int>(subjects.size());
  Sampler sampler(options, gpu_wanted && cuda_status().usable() ? 7 * count + 5 : count + 2,
                  profile);
  profile.machine = describe_machine(sampler.device());
  const auto streamers = open_streamers(sampler.options(), profile);

  Plan first_plan;
  std::vector<std::string> notices;
  for (const Subject& subject : subjects) {
    sampler.announce("Loading " + subject.name);
    const double start = now_ms();
    const Image image = subject.load();
    profile.images.push_back({subject.name, to_text(image.shape()), now_ms() - start, {}});
    for (const std::string& notice : reading_notices(image)) profile.note(notice);
    const bool is_first = profile.images.size() == 1;
    if (is_first) {
      const Chain fitted = with_previous(fitted_to(chain, image), image);
      profile.chain = chain_line(fitted);
      notices = chain_notices(fitted, true);
      first_plan = plan_chain(fitted, image.shape());
      profile.input = first_plan.input();
      profile.output = first_plan.output();
      profile.steps.passes = passes_of(first_plan, plan_chain(fitted, image.shape(), Fusion::off));
    }
    for (std::size_t i = 0; i < streamers.size(); ++i) {
      TimedChain timed(sampler, *streamers[i], image, chain);
      Run run = measure_run(timed, options.strips, is_first);
      profile.images.back().wall.push_back(run.wall);
      if (is_first) measure_traces(timed, sampler);
      if (const auto coded = timed.from_jpeg_to_jpeg(subject.file)) {
        run.jpeg = coded->total;
        run.jpeg_phases = coded->phases;
      }
      for (const std::string& notice : streamers[i]->take_notices()) profile.note(notice);
      if (has_stand_in(first_plan, run.backend)) profile.note(std::string(stand_in_notice));
      if (run.backend == BackendKind::cuda) {
        run.startup_ms = cuda_startup_ms();
        streamers[i]->trim();
        measure_on_the_gpu(run, timed, sampler);
      }
      if (is_first) {
        measure_steps(run, timed, sampler);
        profile.runs.push_back(std::move(run));
      } else {
        add_run(profile.runs[i], run);
      }
    }
  }
  std::erase_if(profile.steps.passes,
                [](const PassFigures& pass) { return !pass.gpu && !pass.cpu; });
  for (const std::string& notice : notices) profile.note(notice);
  add_notes(profile, first_plan, sampler.options().warm_cache && !options.warm_cache);
  profile.verdict = verdict_of(profile);
  return profile;
}

}  // namespace warplight
