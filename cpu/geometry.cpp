#include <atomic>

#include "cpu/cpu_backend.h"
#include "cpu/filters.h"
#include "cpu/parallel.h"
#include "cpu/two_tap_shrink.h"
#include "cpu/vectorised.h"

namespace warplight {
namespace {

/// OpenCV drops slivers and rounds positions, so a tap that the definition gives a little weight
/// may get none. That would show beside a float that is huge, or no number.
bool is_ordinary(const PassJob& job) {
  constexpr float largest_sample = 1e6;
  if (job.input.shape.format.depth != Depth::f32) return true;
  std::atomic<bool> ordinary = true;
  for_each_band(strips_of(job.input.window, cpu_threads()), job.stop,
                [&](std::size_t /*index*/, Rect band) {
                  if (!is_within(job.input.part(band), largest_sample)) ordinary = false;
                });
  return ordinary;
}

bool opencv_can_run(const Resize& filter, const PassJob& job) {
  // Its float positions keep within the declared bound up to this size.
  constexpr int longest_side = 16384;
  const bool whole = job.output.region() == job.output.rows.shape.bounds();
  // Its rule for a growing area jumps by a whole pixel where rounding crosses a pixel's edge.
  const bool growing_area = filter.across.filter == ResizeFilter::area && filter.across.two_taps;
  return whole && !filter.to_the_bit && !growing_area &&
         filter.across.filter == filter.down.filter &&
         std::max(filter.across.length, filter.down.length) <= longest_side &&
         (!filter.by_alpha || is_opaque_in_parallel(job.input)) && is_ordinary(job);
}

/// The definition for gray floats, which every guided filter shrinks, without its look at the
/// format of each sample.
WL_VECTORISED void resize_gray_floats(const Resize& filter, const Rows& input, const Rows& output) {
  const Rect region = output.window;
  const Size size = input.shape.size;
  std::vector<Taps> columns;
  for (int x = region.x; x < region.right(); ++x) columns.push_back(filter.across.taps(x));
  std::vector<float> sums(region.width);
  for (int y = region.y; y < region.bottom(); ++y) {
    const Taps rows = filter.down.taps(y);
    std::ranges::fill(sums, 0.F);
    for (int tap = 0; tap < rows.count; ++tap) {
      const float* row =
          input.at<const float>(input.window.x, std::clamp(rows.first + tap, 0, size.height - 1));
      const auto source = [&](int x, int /*y*/) {
        return Pixel{row[std::clamp(x, 0, size.width - 1) - input.window.x]};
      };
      for (int i = 0; i < region.width; ++i)
        sums[i] = fmaf(rows.weight(tap), sum_across(source, columns[i], 0, false).r, sums[i]);
    }
    for (int i = 0; i < region.width; ++i)
      *output.at<float>(region.x + i, y) = filter.finish({sums[i]}).r;
  }
}

}  // namespace

void run_filter(const Resize& filter, const PassJob& job) {
  if (filter.to_the_bit && job.input.channels == 1 && job.input.shape.format.depth == Depth::f32) {
    return for_each_strip(job, 0, [&](Rect strip) {
      resize_gray_floats(filter, job.input, job.output.rows.part(strip));
    });
  }
  if (run_two_tap_shrink(filter, job)) return;
  if (!opencv_can_run(filter, job)) return define_in_strips(job);
  constexpr std::array<int, 5> rules = {cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC,
                                        cv::INTER_LANCZOS4, cv::INTER_AREA};
  cv::Mat output = mat_of(job.output.rows);
  const auto follows_sides = [](const ResizeAxis& axis, int side) {
    return std::int64_t{axis.length} * axis.to == std::int64_t{side} * axis.from;
  };
  const bool by_size =
      follows_sides(filter.across, output.cols) && follows_sides(filter.down, output.rows);
  const double scale = by_size ? 0 : static_cast<double>(filter.across.to) / filter.across.from;
  cv::resize(mat_of(job.input), output, by_size ? output.size() : cv::Size(), scale, scale,
             rules.at(static_cast<std::size_t>(filter.across.filter)));
}

void run_filter(const Reorient& filter, const PassJob& job) {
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

void run_filter(const Reframe& filter, const PassJob& job) {
  for_each_strip(job, 0, [&](Rect strip) {
    const Rect inner =
        strip.overlap({-filter.left, -filter.top, filter.size.width, filter.size.height});
    const auto surround = [&](Rect part) {
      if (part.size().area() == 0) return;
      if (filter.border != Border::zero) return define_stoppably(job, part);
      const Pixel fill = filter.fill;
      mat_of(job.output.rows.part(part)).setTo(cv::Scalar(fill.r, fill.g, fill.b, fill.a));
    };
    if (inner.size().area() == 0) return surround(strip);
    mat_within(job.input, {inner.x + filter.left, inner.y + filter.top, inner.width, inner.height})
        .copyTo(mat_of(job.output.rows.part(inner)));
    surround(Rect::between(strip.x, strip.y, strip.right(), inner.y));
    surround(Rect::between(strip.x, inner.y, inner.x, inner.bottom()));
    surround(Rect::between(inner.right(), inner.y, strip.right(), inner.bottom()));
    surround(Rect::between(strip.x, inner.bottom(), strip.right(), strip.bottom()));
  });
}

void run_filter(const Split& filter, const PassJob& job) {
  for_each_strip(job, 0, [&](Rect strip) {
    for (int plane = 0; plane < filter.planes; ++plane) {
      const Rect part = strip.overlap({strip.x, plane * filter.height, strip.width, filter.height});
      if (part.height == 0) continue;
      cv::extractChannel(mat_within(job.input, filter.needs(part)),
                         mat_of(job.output.rows.part(part)), filter.channel_of(plane));
    }
  });
}

}  // namespace warplight
