#include "engine/run/overlapped_run.h"

#include <future>

#include "core/on_exit.h"
#include "core/plan/schedule.h"
#include "cpu/cpu_backend.h"
#include "cpu/estimate.h"
#include "engine/files/row_progress.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

/// About what computing a region takes, with the halos of all its passes.
double cost_of(const Plan& plan, Rect region) {
  double cost = 0;
  for (const Piece& piece : schedule(plan, region)) {
    if (piece.pass != nullptr) cost += region_ns(*piece.pass, piece.region);
  }
  return cost;
}

/// As many as add little work, since each computes its halo again.
std::vector<Rect> strips_for(const Plan& plan) {
  constexpr std::int64_t least_pixels = 1 << 20;
  constexpr std::int64_t most_strips = 16;
  const double most_growth = cpu_threads() > 4 ? 1.5 : 1.1;
  const Rect all = plan.output().bounds();
  const std::int64_t pixels = std::max(all.size().area(), plan.input().size.area());
  for (std::int64_t count = std::min(pixels / least_pixels, most_strips); count > 1; count /= 2) {
    const std::vector<Rect> strips = strips_of(all, count);
    double cost = 0;
    for (const Rect strip : strips) cost += cost_of(plan, strip);
    if (cost <= most_growth * cost_of(plan, all)) return strips;
  }
  return {all};
}

}  // namespace

bool can_overlap(const FileJob& job) {
  // The threads' stacks and heaps, and two codecs at once. Near a limit, one phase at a time needs
  // less.
  const std::size_t bytes = 2048 * megabyte + 4 * Image::bytes_of(job.plan.input()) +
                            4 * Image::bytes_of(job.plan.output());
  // A pipe could not take back what it had been given before the input proved damaged.
  std::error_code missing;
  return cpu_threads() > 1 && bytes <= host_memory_limit() &&
         !std::filesystem::is_other(job.output, missing) &&
         std::ranges::none_of(job.plan.passes, is_best_whole) && strips_for(job.plan).size() > 1;
}

std::vector<std::string> run_overlapped(FileJob& job, Streamer& streamer) {
  const std::vector<Rect> strips = strips_for(job.plan);
  const Pipeline pipeline{job.source, job.plan};
  job.result.metadata = job.reader != nullptr ? job.reader->metadata() : job.source.metadata;
  RowProgress decoded;
  RowProgress computed;
  std::stop_source abandoned;
  const std::stop_callback passing_on(job.save.stop, [&] { abandoned.request_stop(); });
  std::future<void> decoding = std::async(std::launch::async, [&] {
    const OnExit ending([&] { decoded.end(); });
    if (job.reader == nullptr) return decoded.reach(job.plan.input().size.height);
    job.source = job.reader->decode_into(pipeline.source, abandoned.get_token(), &decoded);
  });
  std::future<void> computing = std::async(std::launch::async, [&] {
    const OnExit ending([&] { computed.end(); });
    for (const Rect strip : strips) {
      // The last waits for all, so that no file is written from one whose end is damaged.
      decoded.wait_for(strip == strips.back() ? job.plan.input().size.height
                                              : job.plan.needs(strip).bottom());
      streamer.render(pipeline, job.result.rows().part(strip), abandoned.get_token());
      computed.reach(strip.bottom());
    }
  });
  try {
    std::vector<std::string> notices = save_image(job.result, job.output, job.save, &computed);
    decoding.get();
    return notices;
  } catch (...) {
    // The earliest phase that failed is the cause, and the others only lacked their rows.
    abandoned.request_stop();
    for (std::future<void>* phase : {&decoding, &computing}) {
      try {
        if (phase->valid()) phase->get();
      } catch (const Cancelled&) {
        continue;
      }
    }
    throw_if_stopped(job.save.stop);
    throw;
  }
}

}  // namespace warplight
