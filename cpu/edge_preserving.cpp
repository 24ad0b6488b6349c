#include "core/on_exit.h"
#include "cpu/filters.h"
// This needs OpenCV's other headers before it.
#include <opencv2/core/utils/fp_control_utils.hpp>

namespace warplight {
namespace {

/// OpenCV's median has no choice of border, so it is given one ready made.
void median_with_border(const Median& filter, const PassJob& job, Rect rect) {
  const int reach = filter.size / 2;
  cv::Mat bordered;
  cv::copyMakeBorder(mat_within(job.input, rect), bordered, reach, reach, reach, reach,
                     cv_border(filter.border));
  cv::Mat filtered;
  cv::medianBlur(bordered, filtered, filter.size);
  filtered(cv::Rect(reach, reach, rect.width, rect.height))
      .copyTo(mat_of(job.output.rows.part(rect)));
}

/// For a median so fast that two copies would show. OpenCV replicates the strip's own edges, and
/// those for which that is wrong are then done again.
void median_then_edges(const Median& filter, const PassJob& job, Rect strip) {
  cv::medianBlur(mat_of(job.input.part(strip)), mat_of(job.output.rows.part(strip)), filter.size);
  const Rect bounds = job.input.shape.bounds();
  const auto mend = [&](bool at_image_edge, Rect edge) {
    if (!at_image_edge || filter.border != Border::replicate)
      median_with_border(filter, job, edge.clamped(strip));
  };
  const int reach = filter.size / 2;
  mend(strip.y == 0, {strip.x, strip.y, strip.width, reach});
  mend(strip.bottom() == bounds.bottom(), {strip.x, strip.bottom() - reach, strip.width, reach});
  mend(strip.x == 0, {strip.x, strip.y, reach, strip.height});
  mend(strip.right() == bounds.right(), {strip.right() - reach, strip.y, reach, strip.height});
}

}  // namespace

void run_filter(const Median& filter, const PassJob& job) {
  // Up to here OpenCV uses sorting networks, and takes every depth.
  constexpr int largest_network = 5;
  const bool network = filter.size <= largest_network;
  if (filter.depth != Depth::u8 && !network) return define_in_strips(job);
  // An edge that is done again costs its own rows and a halo on both sides.
  for_each_ordinary_strip(job, filter.size / 2 * (network ? 3 : 1), any_finite, [&](Rect strip) {
    (network ? median_then_edges : median_with_border)(filter, job, strip);
    restore_alpha(job.input, job.output.rows.part(strip));
  });
}

void run_filter(const Bilateral& filter, const PassJob& job) {
  // OpenCV takes neither alpha nor 16 bits, and on float it only approximates the colour's weight.
  const Format format = job.input.shape.format;
  if (format.alpha || format.depth != Depth::u8) return define_in_strips(job);
  for_each_strip(job, filter.radius, [&](Rect strip) {
    // The weights of far colours are subnormal, which on a busy picture is several times slower.
    const cv::FPDenormalsIgnoreHintScope subnormals_are_zero;
    // Where OpenCV has Intel's routines, theirs rounds gray down, and so darkens a flat image.
    const OnExit restoring([used = cv::ipp::useIPP()] { cv::ipp::setUseIPP(used); });
    cv::ipp::setUseIPP(false);
    cv::bilateralFilter(mat_within(job.input, strip), mat_of(job.output.rows.part(strip)),
                        2 * filter.radius + 1, filter.sigma_colour, filter.sigma_space,
                        cv_border(filter.border));
  });
}

}  // namespace warplight
