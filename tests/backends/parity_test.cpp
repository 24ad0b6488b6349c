#include "support/backend_test.h"
#include "support/icc_profile.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

class Parity : public BackendTest {
 protected:
  /// As `agrees`, for the pixels that are not computed from `spot`, and with no wider tolerance.
  testing::AssertionResult agrees_outside(Rect spot, const Step& step, const Image& input) {
    const Plan plan = plan_step(step, input.shape());
    const Image actual = backend_->run(plan, input);
    const Image expected = reference_.run(plan, input);
    const bool counts = std::ranges::any_of(plan.passes, &Pass::sees_whole_image);
    for_each_pixel(plan.output().bounds(), [&](int x, int y) {
      const Rect window = counts ? Rect{x, y, 1, 1} : plan.needs({x, y, 1, 1});
      if (window.overlap(spot).size().area() == 0) return;
      for (const Image& image : {actual, expected}) store_pixel(image.rows(), x, y, {});
    });
    return within(tolerance_of(step), actual, expected)
           << ", for " << step_text(step).substr(0, 200) << " on " << to_text(input.shape());
  }
};

TEST_P(Parity, EveryOperationIsWithinItsToleranceOfReference) {
  int cases = 0;
  const auto check = [&](const Operation& operation, const Shape& shape) {
    Image input = (cases % 2 == 0 ? noise_image : wide_noise_image)(shape, random_);
    if (cases % 3 == 0) input = tagged(input, all_stored.at(cases / 3 % all_stored.size()));
    EXPECT_TRUE(agrees(random_step(operation, input.shape(), random_), input))
        << ", case " << cases;
    ++cases;
  };
  for (const Operation& operation : built_in_operations()) {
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
    const std::array<Image, 3> inputs = {
        wide_noise_image({{1021, 769}, {depth, false, false}}, random_),
        wide_noise_image({{1021, 769}, {depth, true, false}}, random_),
        wide_noise_image({{1021, 769}, {depth, true, true}}, random_)};
    auto turn = static_cast<std::size_t>(depth);
    for (const Operation& operation : built_in_operations()) {
      const Image& input = inputs.at(turn++ % inputs.size());
      Chain chain;
      // At this size `reference` is quick only on the smaller neighbourhoods.
      const auto arithmetic = [&] {
        double sum = 0;
        for (const Pass& pass : plan_step(chain[0], input.shape()).passes)
          sum += pass.stages[0].cost();
        return sum / (input.shape().format.colour ? 3 : 1);
      };
      for (int tries = 0; chain.empty() || arithmetic() > 20 * std::pow(1.1, tries); ++tries) {
        chain = {random_step(operation, input.shape(), random_)};
      }
      EXPECT_TRUE(agrees(chain[0], input));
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
      {"rotate degrees=45 filter=lanczos", {170, 150}},
      {"rotate degrees=-134.9 filter=nearest", {170, 150}},
      {"rotate degrees=100 filter=linear", {170, 150}},
      {"rotate degrees=0.01", {170, 150}},
      {"resize width=1 height=1", {700, 500}},
      {"resize width=9 height=31", {700, 500}},
      {"resize scale=0.11", {41, 27}},
      {"resize width=50 height=40 filter=area", {601, 399}},
      {"resize width=300 height=5 filter=area", {7, 50}},
      {"resize width=300 height=200 filter=lanczos", {7, 3}}};
  for (const auto& [text, size] : cases) {
    const Chain chain = parse_chain(text);
    for (const Format format : all_formats()) {
      if (format.alpha && !format.colour) continue;
      EXPECT_TRUE(agrees(chain[0], wide_noise_image({size, format}, random_)));
    }
  }
}

// Since `reference` reads only a pixel's window, agreeing with it shows that nothing reaches
// further.
TEST_P(Parity, OneBadFloatReachesOnlyAsFarAsItsWindow) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Chain windows = parse_chain(
      "box size=15 | box size=60 | adaptive-threshold size=15 | adaptive-threshold size=21 "
      "method=gaussian | blur sigma=8 | sharpen sigma=3 | "
      "dilate size=25 shape=rect | median size=9 | resize scale=0.1 | rotate degrees=10");
  for (const float bad : {std::nanf(""), infinity, -infinity, -3.4e38F, 1e12F}) {
    for (const Format format : {Format{Depth::f32, false}, Format{Depth::f32, true, true}}) {
      const Image input = noise_image({{150, 90}, format}, random_);
      store_pixel(input.rows(), 30, 20, {bad, bad, bad, 1});
      Chain steps = windows;
      for (const Operation& operation : built_in_operations())
        steps.push_back(random_step(operation, input.shape(), random_));
      for (const Step& step : steps)
        EXPECT_TRUE(agrees_outside({30, 20, 1, 1}, step, input)) << ", with " << bad;
    }
  }
}

TEST_P(Parity, ANanSpoilsExactlyTheWindowsThatHoldIt) {
  const Image input = image_of({{200, 200}, {Depth::f32, false}}, {0.5});
  *input.rows().at<float>(100, 100) = std::nanf("");
  EXPECT_EQ(std::ranges::count_if(result("box size=15", input),
                                  [](float sample) { return std::isnan(sample); }),
            15 * 15);
}

ON_FAST_BACKENDS(Parity);

}  // namespace
}  // namespace warplight
