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

void run_filter(const Derivative& filter, const PassJob& job) {
  using Output = Derivative::Output;
  const int border = cv_border(filter.border);
  for_each_strip(job, 1, [&](Rect strip) {
    const cv::Mat from = mat_within(job.input, strip);
    const Rows output = job.output.rows.part(strip);
    cv::Mat result;
    if (filter.output == Output::laplacian && from.depth() == CV_8U) {
      cv::Laplacian(from, result, CV_16S, 1, 1, 0, border);
      cv::convertScaleAbs(result, mat_of(output));
      return restore_alpha(job.input, output);
    }
    if (filter.output == Output::laplacian) {
      cv::Laplacian(from, result, CV_32F, 1, 1, 0, border);
      result = cv::abs(result);
    } else {
      const int down = filter.output == Output::y ? 1 : 0;
      cv::Sobel(from, result, CV_32F, 1 - down, down, 3, 1, 0, border);
    }
    if (filter.output == Output::magnitude) {
      cv::Mat vertical;
      cv::Sobel(from, vertical, CV_32F, 0, 1, 3, 1, 0, border);
      cv::magnitude(result, vertical, result);
    }
    result.convertTo(mat_of(output), from.depth());
    restore_alpha(job.input, output);
  });
}

}  // namespace warplight
