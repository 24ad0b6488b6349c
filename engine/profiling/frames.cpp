#include <set>

#include "engine/profiling/checks.h"
#include "engine/profiling/profiler.h"
#include "engine/raw/developing.h"
#include "engine/run/frame_stream.h"

namespace warplight {
namespace {

/// Lanes finish in bursts, so the rate is taken over several rounds of them.
constexpr int frames_in_a_sample = 12;
constexpr int fewest_samples = 5;

struct Timed {
  Samples intervals;
  Samples latencies;
};

/// The first frames warm every lane up, and their results are checked. Then it is timed.
Timed time_stream(FrameStream& stream, const Plan& plan, const Image& frame, const Image& checked,
                  double budget_ms, const std::stop_token& stop) {
  constexpr int most_frames = 200 * frames_in_a_sample;
  constexpr int warm_frames = 2 * frames_in_a_sample;
  std::set<const std::byte*> filled;
  int count = 0;
  double start = 0;
  const auto read = [&](const Image& room) {
    if (filled.insert(room.rows().data).second) copy_rows(frame.rows(), room.rows());
    if (++count <= warm_frames) start = now_ms();
    return count <= warm_frames + fewest_samples * frames_in_a_sample ||
           (count <= most_frames && now_ms() - start < budget_ms);
  };
  Timed timed;
  double sample_start = 0;
  const auto write = [&](const FrameResult& result) {
    if (result.index < frames_in_a_sample) check_same(result.image, checked, "in a stream");
    if (result.index >= warm_frames) timed.latencies.add(result.latency_ms);
    if ((result.index + 1) % frames_in_a_sample != 0) return;
    const double before = std::exchange(sample_start, now_ms());
    if (result.index >= warm_frames)
      timed.intervals.add((sample_start - before) / frames_in_a_sample);
  };
  stream.run(plan, {read, write}, stop);
  return timed;
}

}  // namespace

void add_frames(Profile& profile, const Image& image, const Chain& chain,
                const ProfileOptions& options) {
  const Plan plan = plan_frame(fitted_to(chain, image), image, options.fusion);
  const double budget_ms = options.budget_ms / 10;
  for (const Run& run : profile.runs) {
    if (options.progress) options.progress(1, concat("frames on ", name_of(run.backend)));
    const Processor processor = processors_for(run.backend, options.gpu_options).front();
    const Image checked = Streamer({processor}).render_image({image, plan}, options.stop, 1);
    const auto time = [&](std::size_t lanes) {
      FrameStream stream(processor, lanes);
      return time_stream(stream, plan, image, checked, budget_ms, options.stop);
    };
    const Timed full = time(0);
    profile.frames.push_back(
        {run.backend, Figure(full.intervals), Figure(full.latencies), Figure(time(1).latencies)});
  }
  profile.note(
      "The stream repeats one frame, which is already in memory, so no pipe holds it back.");
}

}  // namespace warplight
