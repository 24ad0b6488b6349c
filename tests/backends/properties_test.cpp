#include <future>

#include "support/backend_test.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

class Properties : public BackendTest {
 protected:
  Image random_input() {
    const Size size{between(1, 150, random_), between(1, 60, random_)};
    return noise_image({size, all_formats().at(between(0, 11, random_))}, random_);
  }

  /// Three columns of three, cut anywhere, so that some are thinner than any halo.
  Image run_in_random_regions(const Chain& chain, const Image& input) {
    const auto cuts = [&](int length) {
      std::array<int, 4> edges = {0, between(0, length, random_), between(0, length, random_),
                                  length};
      std::ranges::sort(edges);
      return edges;
    };
    const auto regions = [&](Rect bounds) {
      const auto xs = cuts(bounds.width);
      const auto ys = cuts(bounds.height);
      std::vector<Rect> rects;
      for_each_pixel({0, 0, 3, 3}, [&](int i, int j) {
        const Rect rect = Rect::between(xs.at(i), ys.at(j), xs.at(i + 1), ys.at(j + 1));
        if (rect.size().area() > 0) rects.push_back(rect);
      });
      return rects;
    };
    return backend_->run_in(regions, chain, input);
  }
};

TEST_P(Properties, RegionsOfAStepEqualTheWhole) {
  for (const Operation& operation : operations()) {
    for (int i = 0; i < 12; ++i) {
      const Image input = random_input();
      const Chain chain = {random_step(operation, input.shape(), random_)};
      const Tolerance tolerance = GetParam() == BackendKind::cpu ? tolerance_of(operation) : exact;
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

TEST_P(Properties, AFlatImageStaysFlatToItsCornersUnderEveryNormalisedFilter) {
  for (const char* chain : {"blur sigma=1.4",
                            "blur sigma=12 border=reflect",
                            "blur sigma=3 border=replicate",
                            "box size=4",
                            "box size=99",
                            "sharpen sigma=2",
                            "median size=5",
                            "median size=9",
                            "bilateral",
                            "open",
                            "close size=41 shape=rect",
                            "equalize",
                            "auto-levels",
                            "dilate size=9",
                            "erode size=9",
                            "convolve kernel=\"1,2,1; 2,4,2\" divisor=12",
                            "resize scale=2.7",
                            "resize scale=0.37",
                            "resize scale=1.3 filter=lanczos",
                            "resize scale=0.6 filter=linear"}) {
    for (const Size size : {Size{1, 1}, Size{1, 8}, Size{45, 31}}) {
      for (const Format format : {gray8, rgb8, rgba8, Format{Depth::u16, true, false}}) {
        const Image output = backend_->run(chain, image_of({size, format}, {200}));
        EXPECT_TRUE(identical(output, image_of(output.shape(), {200}))) << chain;
      }
    }
  }
}

TEST_P(Properties, HiddenColourNeverBleeds) {
  const Image disc({{40, 40}, rgba8});
  for_each_pixel(disc.shape().bounds(), [&](int x, int y) {
    const bool inside = std::hypot(x - 20, y - 20) < 9;
    store_pixel(disc.rows(), x, y, inside ? Pixel{255, 0, 0, 200} : Pixel{0, 255, 0, 0});
  });
  for (const char* chain :
       {"blur sigma=3", "blur sigma=9", "box size=7", "sharpen", "rotate degrees=30",
        "rotate degrees=-10 filter=linear", "resize scale=0.3", "resize scale=2.5",
        "resize scale=1.7 filter=lanczos", "resize scale=0.7 filter=linear"}) {
    const Image output = backend_->run(chain, disc);
    int visible = 0;
    for_each_pixel(output.shape().bounds(), [&](int x, int y) {
      const Pixel pixel = load_pixel(output.rows(), x, y);
      if (pixel.a == 0) return;
      ++visible;
      ASSERT_EQ(pixel, (Pixel{255, 0, 0, pixel.a})) << chain << " at " << x << "," << y;
    });
    EXPECT_GT(visible, 0) << chain;
  }
}

TEST_P(Properties, WorkspacesOnTwoThreadsShareNoState) {
  // Both threads run every operation at about the same time, each with its own image and values.
  const auto run_all = [kind = GetParam()](unsigned seed) {
    Random random(seed);
    Runner runner(kind);
    const Image input = noise_image({{60, 40}, rgb8}, random);
    std::vector<Image> results;
    for (const Operation& operation : operations()) {
      results.push_back(runner.run({random_step(operation, input.shape(), random)}, input));
    }
    return results;
  };
  auto other = std::async(std::launch::async, run_all, 1);
  const std::array together = {run_all(2), other.get()};
  const std::array alone = {run_all(2), run_all(1)};
  for (std::size_t i = 0; i < operations().size(); ++i) {
    EXPECT_TRUE(identical(together[0][i], alone[0][i])) << operations()[i].name;
    EXPECT_TRUE(identical(together[1][i], alone[1][i])) << operations()[i].name;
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

using HugeImage = BackendTest;

TEST_P(HugeImage, OffsetsPast32BitsReachTheLastRow) {
  // As float RGBA, its last rows lie more than 2^32 bytes from its first. Every family of kernels
  // that keeps a flat image flat runs on all of it, and a turn brings the last row to the top.
  const Image flat = image_of({{17000, 16000}, rgb8}, {200});
  const Image corner = backend_->run(
      "depth to=float | blur sigma=1 | blur sigma=8 | box | dilate | erode size=33 shape=rect | "
      "median |"
      "bilateral size=3 | convolve kernel=0.5,0.5 | resize width=17001 filter=linear | depth to=8 |"
      "depth to=float | equalize | auto-levels | rotate degrees=180 | depth to=8 | crop height=50",
      flat);
  EXPECT_TRUE(identical(corner, image_of(corner.shape(), {200})));
}

ON_BACKENDS(HugeImage, BackendKind::cuda);

}  // namespace
}  // namespace warplight
