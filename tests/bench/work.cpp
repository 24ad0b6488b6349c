#include "bench/work.h"

#include <oneapi/tbb/parallel_for.h>

#include <numeric>

#include "engine/files/image_file.h"
#include "engine/files/presets.h"
#include "support/backend_test.h"

namespace warplight {
namespace {

/// Numbers in [0, 1) from a linear congruential generator, whose top bits are good enough here and
/// much faster to get than the Mersenne twister's.
class Shares {
 public:
  Shares(int seed, int row) : engine_(std::mt19937_64(std::uint64_t(seed) << 32 | row)()) {}
  float operator()() { return static_cast<float>(static_cast<int>(engine_() >> 40)) / (1 << 24); }

 private:
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005, 1442695040888963407, 0>
      engine_;
};

template <class Sample>
void fill_row(const NoiseImage& picture, int y, Sample* samples) {
  constexpr float tail_scale = 1.F / 18;  // 24 random bits reach 17 times the mean.
  constexpr float speck_share = 0.04F;    // Half of which are bright.
  const Format format = picture.shape.format;
  const float levels = format.depth == Depth::f32 ? 1 : format.full() + 1;
  const int channels = format.channels();
  Shares next(picture.seed, y);
  for (int x = 0; x < picture.shape.size.width; ++x, samples += channels) {
    const float top = picture.noise == Noise::specks && next() >= speck_share ? levels / 2 : levels;
    for (int c = 0; c < std::min(channels, 3); ++c) {
      const float share =
          picture.noise == Noise::tailed ? -std::log(1 - next()) * tail_scale : next();
      samples[c] = static_cast<Sample>(share * top);
    }
    if (format.alpha)
      samples[3] = static_cast<Sample>(picture.opaque ? format.full() : next() * levels);
  }
}

}  // namespace

const Image& Pictures::operator[](const NoiseImage& picture) {
  Image& image = images_[{to_text(picture.shape), picture.noise, picture.opaque, picture.seed}];
  if (!image.empty()) return image;
  image = Image(picture.shape);
  with_sample_type(picture.shape.format.depth, [&]<class Sample>() {
    tbb::parallel_for(0, picture.shape.size.height,
                      [&](int y) { fill_row(picture, y, image.rows().at<Sample>(0, y)); });
  });
  return image;
}

Work Pictures::work(const std::string& chain, NoiseImage picture) {
  Work work;
  work.input = (*this)[picture];
  ++picture.seed;
  if (chain.find("image=noise") != std::string::npos) work.second = (*this)[picture];
  const bool is_preset = std::ranges::count(presets(), chain, &Preset::name) > 0;
  work.chain = is_preset ? preset_named(chain) : with_file(chain, work.second);
  work.plan = plan_chain(work.chain, picture.shape);
  return work;
}

Image photograph_of(Size size) {
  const Image picture = load_image(concat(sample_prefix, size.width, "x", size.height));
  const Chain grain = with_file("blend image=noise opacity=0.04", Pictures()[{picture.shape()}]);
  return Runner(BackendKind::cpu).run(grain, picture);
}

std::vector<double> uneven_weights(Size size) {
  Shares next(size.width, size.height);
  std::vector<double> weights(size.area());
  for (double& weight : weights) weight = next() - 0.2;
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight = std::rint(weight / sum * 1e7) / 1e7;
  return weights;
}

std::string uneven_convolution(Size size) {
  std::string kernel;
  int index = 0;
  for (const double weight : uneven_weights(size)) {
    if (index > 0) kernel += index % size.width == 0 ? ';' : ',';
    kernel += fixed_text(weight, 7);
    ++index;
  }
  return concat("convolve kernel=\"", kernel, '"');
}

}  // namespace warplight
