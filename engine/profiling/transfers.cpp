#include "engine/profiling/transfers.h"

#include "engine/profiling/timed_chain.h"
#include "kernels/probes/trials.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

/// A trial holds up to four buffers of this size.
std::size_t within_budget(const Sampler& sampler, const Backend& backend, std::size_t bytes) {
  const std::size_t budget = sampler.options().gpu_options.gpu_memory;
  return std::min(bytes, (budget > 0 ? budget : backend.free_bytes()) / 4);
}

Transfer measure(Sampler& sampler, Backend& backend, const Trial& trial) {
  trial.run();
  const Figure time =
      sampler.sample_self_timed(concat(trial.group, ": ", trial.method), backend, trial.run,
                                trial.by_events ? Sampler::Start::queued : Sampler::Start::idle);
  if (!trial.is_right()) {
    throw Error(concat(trial.group, " by ", trial.method, " gave wrong bytes, so no time is shown"),
                Blame::backend);
  }
  return {trial.group, trial.method, trial.bytes, time};
}

void add_screen_rows(Sampler& sampler, const Image& image, const Chain& chain) {
  Streamer streamer(processors_for(BackendKind::cuda, sampler.options().gpu_options));
  TimedChain timed(sampler, streamer, image, chain);
  for (const Screen::Way way : {Screen::Way::interop, Screen::Way::round_trip}) {
    Screen* screen = sampler.screen_for(way, "Presenting and the interop rows are");
    if (screen == nullptr) continue;
    if (const auto shown = timed.shown(*screen, way)) {
      sampler.profile().transfers.push_back(
          {"The chain into a texture",
           way == Screen::Way::interop ? "interop" : "round trip through the host",
           Image::bytes_of(timed.plan().output()), shown->total});
    }
  }
}

}  // namespace

std::optional<Floors> measure_floors(Sampler& sampler) try {
  const std::unique_ptr<Backend> backend = make_backend(BackendKind::cuda, sampler.device());
  std::vector<Transfer> rows;
  // What a copy leaves in the cache has not reached the memory yet, so that must be a small share.
  const std::size_t bytes = std::max(128 * megabyte, 8 * cuda_status(sampler.device()).cache_bytes);
  floor_trials(*backend, within_budget(sampler, *backend, bytes),
               [&](const Trial& trial) { rows.push_back(measure(sampler, *backend, trial)); });
  return Floors{rows.at(0).bytes, rows.at(0).time, rows.at(1).time};
} catch (const OutOfMemory&) {
  return std::nullopt;
}

void add_transfers(Profile& profile, const Image& image, const Chain& chain,
                   const ProfileOptions& options) {
  profile.transfers.clear();
  if (profile.run(BackendKind::cuda) == nullptr) return;
  constexpr int figures = 55;
  Sampler sampler(options, figures, profile);
  {
    const std::unique_ptr<Backend> backend = make_backend(BackendKind::cuda, sampler.device());
    const auto take = [&](const Trial& trial) {
      profile.transfers.push_back(measure(sampler, *backend, trial));
    };
    const std::size_t most = within_budget(sampler, *backend, 256 * megabyte);
    for (std::size_t bytes = 64 << 10; bytes <= most; bytes *= 4) bus_trials(*backend, bytes, take);
    allocation_trials(*backend, std::min(image.rows().bytes(), most), take);
    padding_trials(*backend, std::min<std::size_t>(image.shape().size.area(), most / 4), take);
  }
  add_screen_rows(sampler, image, chain);
}

}  // namespace warplight
