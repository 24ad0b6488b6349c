#include "support/backend_test.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

using Parity = BackendTest;

TEST_P(Parity, EveryOperationIsWithinItsToleranceOfReference) {
  int cases = 0;
  const auto check = [&](const Operation& operation, const Shape& shape) {
    const Image input = noise_image(shape, random_);
    const Chain chain = {random_step(operation, shape, random_)};
    EXPECT_TRUE(
        within(tolerance_of(operation), backend_->run(chain, input), reference_.run(chain, input)))
        << chain_line(chain) << " on " << to_text(shape);
    ++cases;
  };
  for (const Operation& operation : operations()) {
    for (const Format format : all_formats()) {
      for (const Size size : {Size{1, 1}, Size{7, 3}, Size{1, 9}, Size{275, 41}})
        check(operation, {size, format});
      for (int i = 0; i < 4; ++i) {
        check(operation, {{between(1, 70, random_), between(1, 70, random_)}, format});
      }
    }
  }
  std::cout << "Parity: " << cases << " cases on " << name_of(GetParam()) << '\n';
}

TEST_P(Parity, EveryOperationHoldsOnALargeImageOfOddSize) {
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
    const std::array<Image, 3> inputs = {noise_image({{1021, 769}, {depth, false, false}}, random_),
                                         noise_image({{1021, 769}, {depth, true, false}}, random_),
                                         noise_image({{1021, 769}, {depth, true, true}}, random_)};
    auto turn = static_cast<std::size_t>(depth);
    for (const Operation& operation : operations()) {
      const Image& input = inputs.at(turn++ % inputs.size());
      Chain chain;
      // At this size `reference` is quick only on the smaller neighbourhoods.
      const auto arithmetic = [&] {
        double sum = 0;
        for (const Pass& pass : plan_chain(chain, input.shape()).passes)
          sum += pass.stages[0].arithmetic();
        return sum / (input.shape().format.colour ? 3 : 1);
      };
      for (int tries = 0; chain.empty() || arithmetic() > 20 * std::pow(1.1, tries); ++tries) {
        chain = {random_step(operation, input.shape(), random_)};
      }
      EXPECT_TRUE(within(tolerance_of(operation), backend_->run(chain, input),
                         reference_.run(chain, input)))
          << chain_line(chain) << " on " << to_text(input.shape());
    }
  }
}

// Random values stay in the usual ranges. These reach the paths that lie beyond them.
TEST_P(Parity, ExtremeParametersHold) {
  const std::string row = join(std::vector<std::string_view>(21, "0.001,-0.002,0.003"), ",");
  const std::vector<std::pair<std::string, Size>> cases = {
      {"blur sigma=6.6", {150, 40}},
      {"blur sigma=7 border=reflect", {150, 90}},
      {"blur sigma=30 border=zero", {90, 150}},
      {"blur sigma=250", {9, 7}},
      {"dilate size=40 border=zero", {60, 45}},
      {"erode size=255", {9, 5}},
      {"erode size=101 shape=cross border=reflect", {270, 40}},
      {"dilate size=64 shape=rect", {80, 12}},
      {"convolve kernel=\"" + join(std::vector(63, row), ";") + '"', {70, 6}},
      {"erode size=255 shape=rect border=reflect", {7, 4}},
      {"close size=33 shape=rect border=zero", {50, 70}},
      {"box size=1001", {40, 5}},
      {"box size=200 border=zero", {2100, 3}},
      {"adaptive-threshold size=61 method=gaussian", {90, 70}},
      {"sharpen sigma=12 amount=3", {90, 70}},
      {"median size=63", {9, 7}},
      {"median size=7 border=zero", {40, 140}},
      {"bilateral size=63 sigma-space=20", {20, 9}},
      {"clahe tiles=64", {130, 70}},
      {"resize width=1 height=1", {700, 500}},
      {"resize width=9 height=31", {700, 500}},
      {"resize width=50 height=40 filter=area", {601, 399}},
      {"resize width=300 height=5 filter=area", {7, 50}},
      {"resize width=300 height=200 filter=lanczos", {7, 3}}};
  for (const auto& [text, size] : cases) {
    const Chain chain = parse_chain(text);
    for (const Format format : all_formats()) {
      if (format.alpha && !format.colour) continue;
      const Image input = noise_image({size, format}, random_);
      EXPECT_TRUE(within(tolerance_of(chain[0].operation()), backend_->run(chain, input),
                         reference_.run(chain, input)))
          << text.substr(0, 60) << " on " << to_text(format);
    }
  }
}

ON_FAST_BACKENDS(Parity);

}  // namespace
}  // namespace warplight
