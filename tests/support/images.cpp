#include "support/images.h"

#include <cstring>

#include "core/text.h"
#include "engine/comparison/allowance.h"

namespace warplight {

std::vector<Format> all_formats() {
  std::vector<Format> formats;
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    for (const bool colour : {false, true}) {
      for (const bool alpha : {false, true}) formats.push_back({depth, colour, alpha});
    }
  }
  return formats;
}

Image noise_image(const Shape& shape, Random& random) {
  Image image(shape);
  const float full = shape.format.full();
  const auto sample = [&] { return static_cast<float>(random() >> 8) / (1 << 24) * full; };
  for_each_pixel(shape.bounds(), [&](int x, int y) {
    Pixel pixel{sample(), sample(), sample(), clamp_to(1.5F * sample() - full / 4, 0, full)};
    if (!shape.format.colour) pixel = pixel.with_gray(pixel.r);
    store_pixel(image.rows(), x, y, pixel);
  });
  return image;
}

Image wide_noise_image(const Shape& shape, Random& random) {
  Image image = noise_image(shape, random);
  if (shape.format.depth != Depth::f32) return image;
  for_each_pixel(shape.bounds(), [&](int x, int y) {
    const float gain = random() % 500 == 0 ? 100 : 1;
    store_pixel(image.rows(), x, y, load_pixel(image.rows(), x, y).map([&](float sample) {
      return gain * (4 * sample - 1);
    }));
  });
  return image;
}

Image image_of(const Shape& shape, const std::vector<float>& samples) {
  Image image(shape);
  with_sample_type(shape.format.depth, [&]<class Sample>() {
    auto* to = image.rows().at<Sample>(0, 0);
    for (std::size_t i = 0; i < image.rows().bytes() / sizeof(Sample); ++i) {
      to[i] = static_cast<Sample>(samples[i % samples.size()]);
    }
  });
  return image;
}

std::vector<float> samples_of(const Image& image) {
  return with_sample_type(image.shape().format.depth, [&]<class Sample>() {
    const auto* first = image.rows().at<const Sample>(0, 0);
    const std::size_t count = image.rows().bytes() / sizeof(Sample);
    return std::vector<float>(first, first + count);
  });
}

testing::AssertionResult within(const Tolerance& tolerance, const Image& actual,
                                const Image& expected, const Pipeline& origin) {
  const Shape shape = expected.shape();
  if (actual.shape() != shape) {
    return testing::AssertionFailure() << to_text(actual.shape()) << " is not " << to_text(shape);
  }
  if (std::memcmp(actual.rows().data, expected.rows().data, expected.rows().bytes()) == 0) {
    return testing::AssertionSuccess();
  }
  const std::vector<float> got = samples_of(actual);
  const std::vector<float> wanted = samples_of(expected);
  const double bound = tolerance.bound(shape.format.depth);
  const Plan copy = plan_chain({}, shape);
  const bool has_origin = !origin.source.empty();
  const ErrorBound grown =
      bound_for(bound, has_origin ? origin.plan : copy,
                (has_origin ? origin.source : expected).rows(), expected.rows());
  const std::size_t channels = shape.format.channels();
  std::size_t strays = 0;
  std::size_t last_stray = got.size();
  std::size_t first = 0;
  std::size_t worst = 0;
  double worst_error = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] == wanted[i] || (std::isnan(got[i]) && std::isnan(wanted[i]))) continue;
    const double error = std::abs(double{got[i]} - wanted[i]);
    const auto [y, x] = std::div(static_cast<int>(i / channels), shape.size.width);
    if (error <= bound || (grown.excuses && grown.excuses(x, y, error))) continue;
    if (strays == 0) first = i;
    if (std::exchange(last_stray, i / channels) != i / channels) ++strays;
    if (!(error <= worst_error)) std::tie(worst, worst_error) = std::pair(i, error);
  }
  if (static_cast<double>(strays) <=
      tolerance.stray_share * static_cast<double>(shape.size.area())) {
    return testing::AssertionSuccess();
  }
  const auto sample_text = [&](std::size_t i) {
    const std::size_t pixel = i / channels;
    return concat(pixel % shape.size.width, ",", pixel / shape.size.width, " channel ",
                  i % channels, " is ", got[i], " and should be ", wanted[i]);
  };
  return testing::AssertionFailure()
         << concat(strays, " pixels of ", to_text(shape), " are more than ", bound, " off; first, ",
                   sample_text(first), "; worst, ", sample_text(worst));
}

}  // namespace warplight
