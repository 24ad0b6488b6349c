#include "cpu/filters.h"

namespace warplight {

void run_filter(const Morphology& filter, const PassJob& job) {
  constexpr std::array<int, 3> shapes = {cv::MORPH_ELLIPSE, cv::MORPH_RECT, cv::MORPH_CROSS};
  const cv::Mat element = cv::getStructuringElement(
      shapes.at(static_cast<std::size_t>(filter.element)), {filter.size, filter.size});
  for_each_ordinary_strip(job, filter.size / 2, any_finite, [&](Rect strip) {
    const Rows output = job.output.rows.part(strip);
    cv::morphologyEx(filter_input(job.input, strip, {filter.size, filter.size}, filter.border),
                     mat_of(output), filter.largest ? cv::MORPH_DILATE : cv::MORPH_ERODE, element,
                     {-1, -1}, 1, cv_border(filter.border), cv::Scalar::all(0));
    restore_alpha(job.input, output);
  });
}

}  // namespace warplight
