#include "cpu/filters.h"

namespace warplight {
namespace {

WL_VECTORISED void add_products(float weight, const float* __restrict samples, int count,
                                float* __restrict sums) {
  for (int i = 0; i < count; ++i) sums[i] = fmaf(weight, samples[i], sums[i]);
}

/// The definition's sums of floats, in its order, a row at a time.
void convolve_directly(const Convolve& filter, const Rows& input, const Rows& output) {
  const Rect strip = output.window;
  const Size reach{filter.size.width / 2, filter.size.height / 2};
  cv::Mat bordered;
  cv::copyMakeBorder(mat_within(input, strip), bordered, reach.height, reach.height, reach.width,
                     reach.width, cv_border(filter.border));
  const int count = strip.width * output.channels;
  for (int y = 0; y < strip.height; ++y) {
    auto* sums = output.at<float>(strip.x, strip.y + y);
    std::fill_n(sums, count, filter.offset);
    for (int column = 0; column < filter.size.width; ++column) {
      for (int row = 0; row < filter.size.height; ++row) {
        add_products(filter.weights[column * filter.size.height + row],
                     bordered.ptr<float>(y + row, column), count, sums);
      }
    }
  }
}

}  // namespace

void run_filter(const Convolve& filter, const PassJob& job) {
  const cv::Mat by_column(std::vector(filter.weights, filter.weights + filter.size.area()), true);
  const cv::Mat kernel = by_column.reshape(1, filter.size.width).t();
  for_each_strip(job, filter.size.height / 2, [&](Rect strip) {
    const Rows output = job.output.rows.part(strip);
    // OpenCV takes a large kernel through a Fourier transform, which spreads a NaN, or the rounding
    // error of one large sample, over the whole strip.
    constexpr float largest_in_transform = 8;
    if (reads_within(job, strip, largest_in_transform)) {
      cv::filter2D(filter_input(job.input, strip, filter.size, filter.border), mat_of(output), -1,
                   kernel, {-1, -1}, filter.offset, cv_border(filter.border));
    } else {
      convolve_directly(filter, job.input, output);
    }
    restore_alpha(job.input, output);
  });
}

void run_filter(const Derivative& filter, const PassJob& job) {
  using Output = Derivative::Output;
  const int border = cv_border(filter.border);
  const int size = filter.is_scharr ? cv::FILTER_SCHARR : 3;
  // The magnitude squares its slopes.
  constexpr float largest_sample = 1e17F;
  for_each_ordinary_strip(job, 1, largest_sample, [&](Rect strip) {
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
      cv::Sobel(from, result, CV_32F, 1 - down, down, size, 1, 0, border);
    }
    if (filter.output == Output::magnitude) {
      cv::Mat vertical;
      cv::Sobel(from, vertical, CV_32F, 0, 1, size, 1, 0, border);
      cv::magnitude(result, vertical, result);
    }
    result.convertTo(mat_of(output), from.depth());
    restore_alpha(job.input, output);
  });
}

}  // namespace warplight
