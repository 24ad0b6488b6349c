#include <span>

#include "cpu/filters.h"

namespace warplight {
namespace {

std::span<Pixel> pixels_of(cv::Mat& floats) { return {floats.ptr<Pixel>(), floats.total()}; }

/// Whether weighting by alpha can change anything. A border of zeros is transparent.
template <class Kind>
bool weighs(const Kind& filter, const PassJob& job) {
  return filter.by_alpha &&
         (filter.border == Border::zero ||
          !is_opaque_in_parallel(job.input.part(job.pass.needs(job.output.region()))));
}

/// A strip's unrounded means, or rounded ones in `means` if that has been given pixels already.
void smooth(const Smoothing& filter, bool by_alpha, const PassJob& job, Rect strip,
            cv::Mat& means) {
  const auto taps = [](const Smoothing::Axis& axis) {
    return cv::Mat(axis.count, 1, CV_32F, const_cast<float*>(axis.weights));
  };
  cv::Mat from = mat_within(job.input, strip);
  // OpenCV's loops for 16-bit rows are not vectorised.
  if (by_alpha || from.depth() == CV_16U) {
    const Rect window = job.pass.needs(strip);
    cv::Mat floats;
    mat_within(job.input, window).convertTo(floats, CV_32F);
    if (by_alpha) {
      for (Pixel& pixel : pixels_of(floats)) pixel = premultiplied(pixel);
    }
    from = floats(place_in(window, strip));
  }
  cv::sepFilter2D(from, means, means.empty() ? CV_32F : -1, taps(filter.across), taps(filter.down),
                  {-1, -1}, 0, cv_border(filter.border));
  if (by_alpha) {
    for (Pixel& sum : pixels_of(means)) sum = unpremultiplied(sum);
  }
}

template <MeanUse::Kind Kind, class Sample>
WL_VECTORISED void use_samples(MeanUse use, const float* __restrict means,
                               const Sample* __restrict originals, int count,
                               Sample* __restrict out) {
  use.kind = Kind;
  use.depth = depth_of<Sample>;
  for (int i = 0; i < count; ++i) {
    out[i] = to_sample<Sample>(use({means[i]}, {static_cast<float>(originals[i])}).r);
  }
}

void store_means(const MeanUse& use, const cv::Mat& means, const PassJob& job, Rect strip) {
  using enum MeanUse::Kind;
  const Rows output = job.output.rows.part(strip);
  const Depth depth = output.shape.format.depth;
  if (use.kind == mean) return means.convertTo(mat_of(output), cv_depth(depth));
  with_sample_type(depth, [&]<class Sample>() {
    const auto use_row =
        use.kind == sharpen ? use_samples<sharpen, Sample> : use_samples<threshold, Sample>;
    for (int y = strip.y; y < strip.bottom(); ++y) {
      use_row(use, means.ptr<float>(y - strip.y), job.input.at<const Sample>(strip.x, y),
              strip.width * output.channels, output.at<Sample>(strip.x, y));
    }
  });
  restore_alpha(job.input, output);
}

/// A strip's sums as doubles, each from its own window alone.
cv::Mat sum_each_window(const Box& filter, const PassJob& job, Rect strip) {
  const Size reach{filter.size.width / 2, filter.size.height / 2};
  cv::Mat bordered;
  cv::copyMakeBorder(mat_within(job.input, strip), bordered, reach.height, reach.height,
                     reach.width, reach.width, cv_border(filter.border));
  bordered.convertTo(bordered, CV_64F);
  cv::Mat sums;
  cv::sepFilter2D(bordered(cv::Rect(reach.width, reach.height, strip.width, strip.height)), sums,
                  CV_64F, cv::Mat::ones(filter.size.width, 1, CV_64F),
                  cv::Mat::ones(filter.size.height, 1, CV_64F));
  return sums;
}

/// OpenCV's fixed-point Gaussian ignores a matrix's parent, and runs on all cores itself. It is
/// given the region with its halo, which is then dropped.
void blur_in_fixed_point(const Smoothing& filter, const PassJob& job) {
  throw_if_stopped(job.stop);
  const Rect region = job.output.region();
  const Rect window = job.pass.needs(region);
  const cv::Mat output = mat_of(job.output.rows);
  cv::Mat blurred = window == region ? output : cv::Mat();
  cv::GaussianBlur(mat_of(job.input.part(window)), blurred,
                   {filter.across.count, filter.down.count}, filter.across.sigma, filter.down.sigma,
                   cv_border(filter.border));
  if (window != region) blurred(place_in(window, region)).copyTo(output);
}

}  // namespace

void run_filter(const Smoothing& filter, const PassJob& job) {
  const Depth depth = job.input.shape.format.depth;
  const bool by_alpha = weighs(filter, job);
  const bool plain = !by_alpha && filter.use.kind == MeanUse::Kind::mean;
  if (plain && depth == Depth::u8 &&
      std::max(filter.across.count, filter.down.count) <= Smoothing::most_fixed_point_taps &&
      // OpenCV takes a sigma of 0 down for the one across.
      (filter.down.sigma > 0 || filter.across.sigma == 0) && filter.border != Border::zero) {
    return blur_in_fixed_point(filter, job);
  }
  const bool straight_to_output = plain && depth != Depth::u16;
  // OpenCV adds the two samples under equal taps before it multiplies, which could overflow.
  for_each_ordinary_strip(job, filter.down.radius(), any_finite / 4, [&](Rect strip) {
    cv::Mat means = straight_to_output ? mat_of(job.output.rows.part(strip)) : cv::Mat();
    smooth(filter, by_alpha, job, strip, means);
    if (!straight_to_output) store_means(filter.use, means, job, strip);
  });
}

void run_filter(const Box& filter, const PassJob& job) {
  const Depth depth = job.input.shape.format.depth;
  // OpenCV's running sums leave a residue where all is clear, and overflow on large 16-bit windows.
  constexpr int largest_deep_window = 181 * 181;
  if ((depth == Depth::u16 && filter.size.area() > largest_deep_window) || weighs(filter, job))
    return define_in_strips(job);
  // Its sums of floats are doubles that take in each sample and give it back later. A NaN never
  // leaves them, and a larger sample than this leaves its rounding error behind.
  constexpr float largest_in_running_sum = 1e6;
  const bool plain = filter.use.kind == MeanUse::Kind::mean;
  const Size size = filter.size;
  for_each_strip(job, size.height / 2, [&](Rect strip) {
    cv::Mat means = plain ? mat_of(job.output.rows.part(strip)) : cv::Mat();
    if (reads_within(job, strip, largest_in_running_sum)) {
      cv::boxFilter(filter_input(job.input, strip, size, filter.border), means, plain ? -1 : CV_32F,
                    {size.width, size.height}, {-1, -1}, true, cv_border(filter.border));
    } else {
      sum_each_window(filter, job, strip)
          .convertTo(means, CV_32F, 1 / static_cast<double>(size.area()));
    }
    if (!plain) store_means(filter.use, means, job, strip);
  });
}

}  // namespace warplight
