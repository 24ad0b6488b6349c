#include "cpu/filters.h"

namespace warplight {
namespace {

bool opencv_can_run(const Resize& filter, const PassJob& job) {
  // Its float positions keep within the declared bound up to this size.
  constexpr int longest_side = 16384;
  const bool whole = job.output.region() == job.output.rows.shape.bounds();
  // Its rule for a growing area jumps by a whole pixel where rounding crosses a pixel's edge.
  const bool growing_area = filter.across.filter == ResizeFilter::area && filter.across.two_taps;
  return whole && !filter.to_the_bit && !growing_area &&
         filter.across.filter == filter.down.filter &&
         std::max(filter.across.from, filter.down.from) <= longest_side &&
         (!filter.by_alpha || is_opaque_in_parallel(job.input));
}

}  // namespace

void run_filter(const Resize& filter, const PassJob& job) {
  if (!opencv_can_run(filter, job)) return define_in_strips(job);
  constexpr std::array<int, 5> rules = {cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC,
                                        cv::INTER_LANCZOS4, cv::INTER_AREA};
  cv::Mat output = mat_of(job.output.rows);
  cv::resize(mat_of(job.input), output, output.size(), 0, 0,
             rules.at(static_cast<std::size_t>(filter.across.filter)));
}

void run_filter(const Remap& filter, const PassJob& job) {
  const Rect read = filter.needs(job.output.region());
  if (read != job.pass.needs(job.output.region())) return define_in_strips(job);
  const bool transposes = filter.across.x == 0;
  const bool mirrors = filter.across.x + filter.across.y < 0;
  const bool upends = filter.down.x + filter.down.y < 0;
  for_each_strip(job, transposes ? 4 : 0, [&](Rect strip) {
    cv::Mat from = mat_within(job.input, filter.needs(strip));
    cv::Mat to = mat_of(job.output.rows.part(strip));
    if (transposes) {
      cv::transpose(from, to);
      from = to;
    }
    if (mirrors || upends) {
      cv::flip(from, to, mirrors && upends ? -1 : static_cast<int>(mirrors));
    } else {
      from.copyTo(to);
    }
  });
}

}  // namespace warplight
