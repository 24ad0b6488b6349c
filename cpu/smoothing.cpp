#include <span>

#include "cpu/filters.h"

namespace warplight {
namespace {

/// OpenCV's fastest Gaussian rounds its 8-bit taps to 1/256. Up to here that stays within the bound
/// that `blur` declares for `cpu`; past it the error would show, so float taps are used.
constexpr int most_fixed_point_taps = 19;

void fixed_point_gaussian(const Smoothing& filter, const PassJob& job, Rect strip) {
  // OpenCV takes this path only for a whole matrix, so the halo is blurred too, and dropped.
  const Rect with_halo = job.pass.needs(strip);
  cv::Mat blurred;
  cv::GaussianBlur(mat_of(job.input.part(with_halo)), blurred, {filter.count, filter.count},
                   filter.sigma, filter.sigma, cv_border(filter.border));
  blurred(place_in(with_halo, strip)).copyTo(mat_of(job.output.rows.part(strip)));
}

void weighted_by_alpha(const Smoothing& filter, const cv::Mat& taps, const PassJob& job,
                       Rect strip) {
  const Rect with_halo = job.pass.needs(strip);
  cv::Mat weighted;
  mat_within(job.input, with_halo).convertTo(weighted, CV_32F);
  std::span pixels(weighted.ptr<Pixel>(), weighted.total());
  for (Pixel& pixel : pixels) pixel = premultiplied(pixel);

  cv::Mat sums;
  cv::sepFilter2D(weighted(place_in(with_halo, strip)), sums, CV_32F, taps, taps, {-1, -1}, 0,
                  cv_border(filter.border));
  for (Pixel& sum : std::span(sums.ptr<Pixel>(), sums.total())) sum = filter.finish(sum);
  sums.convertTo(mat_of(job.output.rows.part(strip)), cv_depth(job.input.shape.format.depth));
}

}  // namespace

void run_filter(const Smoothing& filter, const PassJob& job) {
  const cv::Mat taps(std::vector(filter.taps, filter.taps + filter.count), true);
  const bool bytes = job.input.shape.format.depth == Depth::u8;
  for_each_strip(job, filter.radius(), [&](Rect strip) {
    if (filter.by_alpha) {
      weighted_by_alpha(filter, taps, job, strip);
    } else if (bytes && filter.count <= most_fixed_point_taps && filter.border != Border::zero) {
      fixed_point_gaussian(filter, job, strip);
    } else {
      cv::sepFilter2D(mat_within(job.input, strip), mat_of(job.output.rows.part(strip)), -1, taps,
                      taps, {-1, -1}, 0, cv_border(filter.border));
    }
  });
}

}  // namespace warplight
