#include "support/backend_test.h"
#include "support/random_steps.h"
#include "support/regions.h"

namespace warplight {
namespace {

class Properties : public BackendTest {
 protected:
  Image random_input() {
    const Size size{between(1, 150, random_), between(1, 60, random_)};
    return noise_image({size, all_formats().at(between(0, 11, random_))}, random_);
  }

  Image run_in_random_regions(const Chain& chain, const Image& input) {
    return backend_->run_in([&](Rect bounds) { return random_regions(bounds, random_); }, chain,
                            input);
  }
};

TEST_P(Properties, RegionsOfAStepEqualTheWhole) {
  for (const Operation& operation : built_in_operations()) {
    for (int i = 0; i < 12; ++i) {
      const Image input = random_input();
      const Chain chain = {random_step(operation, input.shape(), random_)};
      const Tolerance tolerance = GetParam() == BackendKind::cpu ? tolerance_of(chain[0]) : exact;
      EXPECT_TRUE(
          within(tolerance, run_in_random_regions(chain, input), backend_->run(chain, input)))
          << chain_line(chain) << " on " << to_text(input.shape());
    }
  }
}

TEST_P(Properties, FusedEqualsUnfused) {
  for (int i = 0; i < 120; ++i) {
    const Image input = random_input();
    const Chain chain = random_chain(5, input.shape(), random_);
    EXPECT_TRUE(identical(backend_->run(chain, input), backend_->run(chain, input, Fusion::off)))
        << chain_line(chain) << " on " << to_text(input.shape());
  }
}

TEST_P(Properties, LongRunsOfPerPixelStepsEqualUnfused) {
  const std::string tone =
      "exposure stops=0.1 | gamma value=0.9 | invert | add value=3 | exposure stops=-0.2";
  for (const std::string& text :
       {tone, join(std::vector(9, tone), " | "),
        join(std::vector(11, tone + " | saturation amount=1.1"), " | ")}) {
    for (const Format format : all_formats()) {
      // Large enough that `cpu` builds its 16-bit tables.
      const Image input =
          noise_image({text == tone ? Size{331, 203} : Size{33, 20}, format}, random_);
      const Chain chain = parse_chain(text);
      EXPECT_TRUE(identical(backend_->run(chain, input), backend_->run(chain, input, Fusion::off)))
          << chain.size() << " steps on " << to_text(format);
    }
  }
}

TEST_P(Properties, NeutralParametersChangeNothing) {
  for (const Format format : all_formats()) {
    const Image input = noise_image({{37, 11}, format}, random_);
    for (const char* chain : {"",
                              "!invert",
                              "exposure",
                              "gamma",
                              "brightness-contrast",
                              "saturation",
                              "add value=0",
                              "subtract value=0",
                              "blur sigma=0",
                              "convolve",
                              "dilate size=1",
                              "resize scale=1",
                              "crop",
                              "white-balance",
                              "levels",
                              "curves",
                              "vibrance",
                              "hue",
                              "shadows-highlights",
                              "vignette amount=0",
                              "multiply value=255",
                              "difference value=0",
                              "box size=1",
                              "sharpen amount=0",
                              "median size=1",
                              "open size=1",
                              "rotate degrees=360",
                              "rotate | rotate degrees=-90",
                              "flip | flip"}) {
      EXPECT_TRUE(identical(backend_->run(chain, input), input))
          << chain << " on " << to_text(format);
    }
  }
}

ON_ALL_BACKENDS(Properties);

class ExactProperties : public Properties {};

TEST_P(ExactProperties, RegionsOfAChainEqualTheWhole) {
  for (int i = 0; i < 60; ++i) {
    const Image input = random_input();
    const Chain chain = random_chain(4, input.shape(), random_);
    EXPECT_TRUE(identical(run_in_random_regions(chain, input), backend_->run(chain, input)))
        << chain_line(chain) << " on " << to_text(input.shape());
  }
}

ON_BACKENDS(ExactProperties, BackendKind::reference, BackendKind::cuda);

class LargeFilters : public Properties {};

TEST_P(LargeFilters, RegionsEqualTheWhole) {
  for (const char* text :
       {"blur sigma=15", "sharpen sigma=9", "dilate size=91", "erode size=90 shape=rect",
        "box size=120", "median size=21", "resize scale=0.04"}) {
    for (const Format format : all_formats()) {
      const Image input = noise_image({{333, 250}, format}, random_);
      const Chain chain = parse_chain(text);
      EXPECT_TRUE(identical(run_in_random_regions(chain, input), backend_->run(chain, input)))
          << text << " on " << to_text(format);
    }
  }
}

ON_BACKENDS(LargeFilters, BackendKind::cuda);

}  // namespace
}  // namespace warplight
