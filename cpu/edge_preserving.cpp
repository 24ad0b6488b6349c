#include "cpu/filters.h"

namespace warplight {

void run_filter(const Median& filter, const PassJob& job) {
  constexpr int largest_deep_window = 5;
  if (filter.depth != Depth::u8 && filter.size > largest_deep_window) return define_in_strips(job);
  const int reach = filter.size / 2;
  for_each_strip(job, reach, [&](Rect strip) {
    // OpenCV's median has no choice of border, so it is given one ready made.
    cv::Mat bordered;
    cv::copyMakeBorder(mat_within(job.input, strip), bordered, reach, reach, reach, reach,
                       cv_border(filter.border));
    cv::Mat filtered;
    cv::medianBlur(bordered, filtered, filter.size);
    const Rows output = job.output.rows.part(strip);
    filtered(cv::Rect(reach, reach, strip.width, strip.height)).copyTo(mat_of(output));
    restore_alpha(job.input, output);
  });
}

void run_filter(const Bilateral& filter, const PassJob& job) {
  // OpenCV takes neither alpha nor 16 bits, and on float it only approximates the colour's weight.
  const Format format = job.input.shape.format;
  if (format.alpha || format.depth != Depth::u8) return define_in_strips(job);
  for_each_strip(job, filter.radius, [&](Rect strip) {
    cv::bilateralFilter(mat_within(job.input, strip), mat_of(job.output.rows.part(strip)),
                        2 * filter.radius + 1, filter.sigma_colour, filter.sigma_space,
                        cv_border(filter.border));
  });
}

}  // namespace warplight
