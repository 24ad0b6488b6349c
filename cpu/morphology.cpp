#include "cpu/filters.h"

namespace warplight {

void run_filter(const Morphology& filter, const PassJob& job) {
  const Size size = filter.size;
  cv::Mat element(size.height, size.width, CV_8U);
  for_each_pixel(Rect::of(size), [&](int x, int y) {
    element.at<std::uint8_t>(y, x) = filter.covers(x, y) ? 1 : 0;
  });
  const Border border = filter.ignores_outside ? Border::zero : filter.border;
  const cv::Scalar outside =
      filter.ignores_outside ? cv::morphologyDefaultBorderValue() : cv::Scalar::all(0);
  for_each_ordinary_strip(job, size.height / 2, any_finite, [&](Rect strip) {
    const Rows output = job.output.rows.part(strip);
    cv::morphologyEx(border == Border::zero ? mat_within(job.input, strip)
                                            : filter_input(job.input, strip, size, border),
                     mat_of(output), filter.largest ? cv::MORPH_DILATE : cv::MORPH_ERODE, element,
                     {-1, -1}, 1, cv_border(border), outside);
    restore_alpha(job.input, output);
  });
}

}  // namespace warplight
