#include <span>

#include "cpu/filters.h"

namespace warplight {
namespace {

/// OpenCV's fastest Gaussian rounds its 8-bit taps to 1/256. Up to here that stays within the bound
/// that `blur` declares for `cpu`; past it the error would show, so float taps are used.
constexpr int most_fixed_point_taps = 19;

std::span<Pixel> pixels_of(cv::Mat& floats) { return {floats.ptr<Pixel>(), floats.total()}; }

/// The unrounded float means of a strip, from `filter(input, output)`, which may read around its
/// input.
template <class Call>
cv::Mat float_means(const PassJob& job, Rect strip, bool by_alpha, Call filter) {
  cv::Mat means;
  if (!by_alpha) {
    filter(job.input, means);
    return means;
  }
  Rows weighted =
      packed_rows({job.input.shape.size, {Depth::f32, true, true}}, job.pass.needs(strip));
  cv::Mat floats;
  mat_within(job.input, weighted.window).convertTo(floats, CV_32F);
  for (Pixel& pixel : pixels_of(floats)) pixel = premultiplied(pixel);
  weighted.data = floats.ptr<std::byte>();
  filter(weighted, means);
  for (Pixel& sum : pixels_of(means)) sum = unpremultiplied(sum);
  return means;
}

template <MeanUse::Kind Kind>
WL_VECTORISED void use_samples(MeanUse use, const float* __restrict originals,
                               std::span<float> means) {
  use.kind = Kind;
  for (std::size_t i = 0; i < means.size(); ++i) means[i] = use({means[i]}, {originals[i]}).r;
}

void store_means(const MeanUse& use, cv::Mat means, const PassJob& job, Rect strip) {
  const Rows output = job.output.rows.part(strip);
  if (use.kind != MeanUse::Kind::mean) {
    cv::Mat originals;
    mat_within(job.input, strip).convertTo(originals, CV_32F);
    const std::span samples(means.ptr<float>(), means.total() * means.channels());
    if (use.kind == MeanUse::Kind::sharpen) {
      use_samples<MeanUse::Kind::sharpen>(use, originals.ptr<float>(), samples);
    } else {
      use_samples<MeanUse::Kind::threshold>(use, originals.ptr<float>(), samples);
    }
  }
  means.convertTo(mat_of(output), cv_depth(output.shape.format.depth));
  if (use.kind != MeanUse::Kind::mean) restore_alpha(job.input, output);
}

}  // namespace

void run_filter(const Smoothing& filter, const PassJob& job) {
  const cv::Mat taps(std::vector(filter.taps, filter.taps + filter.count), true);
  const int border = cv_border(filter.border);
  const bool plain = !filter.by_alpha && filter.use.kind == MeanUse::Kind::mean;
  const bool fixed_point = job.input.shape.format.depth == Depth::u8 &&
                           filter.count <= most_fixed_point_taps && filter.border != Border::zero;
  for_each_strip(job, filter.radius(), [&](Rect strip) {
    const auto smooth = [&](const Rows& from, cv::OutputArray to) {
      cv::sepFilter2D(mat_within(from, strip), to, plain ? -1 : CV_32F, taps, taps, {-1, -1}, 0,
                      border);
    };
    if (!plain) {
      store_means(filter.use, float_means(job, strip, filter.by_alpha, smooth), job, strip);
    } else if (fixed_point) {
      filter_with_halo(job, strip, [&](const cv::Mat& from, cv::Mat& to) {
        cv::GaussianBlur(from, to, {filter.count, filter.count}, filter.sigma, filter.sigma,
                         border);
      });
    } else {
      smooth(job.input, mat_of(job.output.rows.part(strip)));
    }
  });
}

void run_filter(const Box& filter, const PassJob& job) {
  const Depth depth = job.input.shape.format.depth;
  // OpenCV's running sums leave a residue where all is clear, and overflow on large 16-bit windows.
  constexpr int largest_deep_window = 181;
  if (filter.by_alpha || (depth == Depth::u16 && filter.size > largest_deep_window))
    return define_in_strips(job);
  const bool plain = filter.use.kind == MeanUse::Kind::mean;
  const Size size{filter.size, filter.size};
  for_each_strip(job, filter.size / 2, [&](Rect strip) {
    const auto mean = [&](const Rows& from, cv::OutputArray to) {
      cv::boxFilter(filter_input(from, strip, size, filter.border), to, plain ? -1 : CV_32F,
                    {size.width, size.height}, {-1, -1}, true, cv_border(filter.border));
    };
    if (plain) return mean(job.input, mat_of(job.output.rows.part(strip)));
    store_means(filter.use, float_means(job, strip, false, mean), job, strip);
  });
}

}  // namespace warplight
