#include "cpu/filters.h"

namespace warplight {

void run_filter(const Convolve& filter, const PassJob& job) {
  const cv::Mat by_column(std::vector(filter.weights, filter.weights + filter.size.area()), true);
  const cv::Mat kernel = by_column.reshape(1, filter.size.width).t();
  for_each_strip(job, filter.size.height / 2, [&](Rect strip) {
    const Rows output = job.output.rows.part(strip);
    cv::filter2D(filter_input(job.input, strip, filter.size, filter.border), mat_of(output), -1,
                 kernel, {-1, -1}, filter.offset, cv_border(filter.border));
    restore_alpha(job.input, output);
  });
}

}  // namespace warplight
