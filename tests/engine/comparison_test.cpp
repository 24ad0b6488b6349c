#include "engine/comparison/comparison.h"

#include "core/chain/chain_text.h"
#include "engine/comparison/heat_map.h"
#include "engine/comparison/pattern.h"
#include "engine/comparison/words.h"
#include "engine/files/image_file.h"
#include "support/errors.h"
#include "support/faulty_backend.h"
#include "support/gpu.h"
#include "support/images.h"

namespace warplight {
namespace {

constexpr Size size{131, 83};
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

Image changed(const Image& image, Rect where, const std::function<void(Pixel&)>& change) {
  Image copy(image.shape());
  copy_rows(image.rows(), copy.rows());
  for_each_pixel(where, [&](int x, int y) {
    Pixel pixel = load_pixel(copy.rows(), x, y);
    change(pixel);
    store_pixel(copy.rows(), x, y, pixel);
  });
  return copy;
}

Image after(const Image& image, std::string_view chain) {
  return ChainRunner(BackendKind::reference).run(image, parse_chain(chain), {});
}

Comparison compared(const Image& a, const Image& b, std::optional<double> tolerance = {}) {
  return compare_images({{{"a", a}, {"b", b}}}, tolerance);
}

/// `noisy` adds an error of up to 11 levels.
Image formula_image(Format format, bool noisy) {
  Image image({size, format});
  for_each_pixel(Rect::of(size), [&](int x, int y) {
    for (int c = 0; c < format.channels(); ++c) {
      const int level = (x * 3 + y * 5 + c * 40 + x * y % 17) % 256;
      const int error = noisy ? (x * 7 + y * 13 + c * 3) % 23 - 11 : 0;
      image.rows().at<std::uint8_t>(x, y)[c] = std::clamp(level + error, 0, 255);
    }
  });
  return image;
}

class Comparing : public testing::Test {
 protected:
  Image flat_ = image_of({size, rgba8}, {10, 20, 30, 255});
  Image picture_ = formula_image(rgb8, false);
};

TEST_F(Comparing, FindsOnePixel) {
  const Comparison result =
      compared(flat_, changed(flat_, {77, 51, 1, 1}, [](Pixel& pixel) { pixel.g += 3; }));
  EXPECT_EQ(result.agreement(), Agreement::differs);
  EXPECT_EQ(result.whole.differing, 1);
  EXPECT_EQ(result.whole.max_error, 3);
  EXPECT_EQ(result.whole.worst, (Rect{77, 51, 1, 1}));
  EXPECT_DOUBLE_EQ(result.whole.mean_error(), 3. / (131 * 83 * 4));
  EXPECT_EQ(result.whole.histogram.at(10), 1);
  EXPECT_EQ(bin_text(10), "over 2, up to 4");
  EXPECT_EQ(compared(flat_, flat_).agreement(), Agreement::identical);
}

TEST_F(Comparing, FindsOneChannelAlphaAloneAndABorderRow) {
  using Counts = std::array<std::int64_t, 4>;
  const auto blue = compared(flat_, changed(flat_, Rect::of(size), [](Pixel& p) { p.b -= 1; }), 1);
  EXPECT_EQ(blue.whole.by_channel, (Counts{0, 0, 10873, 0}));
  EXPECT_EQ(blue.agreement(), Agreement::within_tolerance);
  const auto alpha = compared(flat_, changed(flat_, {3, 4, 5, 6}, [](Pixel& p) { p.a = 0; }));
  EXPECT_EQ(alpha.whole.by_channel, (Counts{0, 0, 0, 30}));
  EXPECT_EQ(alpha.whole.extent, (Rect{3, 4, 5, 6}));
  const Image edged = changed(flat_, {0, 82, 131, 1}, [](Pixel& p) { p.r = 0; });
  const Discrepancy row = compared(flat_, edged).whole;
  EXPECT_EQ(row.differing, 131);
  EXPECT_EQ(row.extent, (Rect{0, 82, 131, 1}));
  EXPECT_TRUE(mentions(pattern_of(flat_, edged, row), {"only along the border", "1 pixel"}));
}

TEST_F(Comparing, NaNEqualsNoNumberAtAnyTolerance) {
  const Image sound = after(flat_, "depth to=float");
  const Image spoilt = changed(sound, {5, 6, 1, 1}, [](Pixel& p) { p.r = not_a_number; });
  for (const Comparison& result : {compared(sound, spoilt, 1e30), compared(spoilt, sound, 1e30)}) {
    EXPECT_EQ(result.agreement(), Agreement::differs);
    EXPECT_EQ(result.whole.non_finite, 1);
    EXPECT_EQ(result.whole.worst, (Rect{5, 6, 1, 1}));
    EXPECT_LT(result.ssim, 1);
  }
  EXPECT_EQ(compared(spoilt, spoilt).agreement(), Agreement::identical);
}

TEST_F(Comparing, DepthsAreComparedInLevels) {
  for (const char* depth : {"depth to=16", "depth to=float"}) {
    EXPECT_EQ(compared(picture_, after(picture_, depth)).whole.differing, 0) << depth;
  }
  const Image deep = after(flat_, "depth to=16");
  EXPECT_DOUBLE_EQ(
      compared(flat_, changed(deep, {0, 0, 1, 1}, [](Pixel& p) { p.r += 514; })).whole.max_error,
      2);
}

// From scikit-image 0.19, with Gaussian weights, sigma 1.5 and the population's covariance.
TEST_F(Comparing, PsnrAndSsimAreThoseOfAnotherImplementation) {
  const Comparison colour = compared(picture_, formula_image(rgb8, true));
  EXPECT_NEAR(colour.ssim, 0.8838826026206273, 1e-6);
  EXPECT_NEAR(colour.whole.psnr_db(), 31.81191107238773, 1e-9);
  EXPECT_NEAR(colour.whole.mean_error(), 5.631625739599619, 1e-9);
  const Comparison gray = compared(formula_image(gray8, false), formula_image(gray8, true));
  EXPECT_NEAR(gray.ssim, 0.8822080504288298, 1e-6);
  EXPECT_NEAR(gray.whole.psnr_db(), 31.804496468502073, 1e-9);
}

TEST_F(Comparing, NamesTheUsualSlipsOfAPort) {
  const auto pattern = [&](const Image& file) {
    return pattern_of(picture_, file, compared(picture_, file).whole);
  };
  const Image swapped = changed(picture_, Rect::of(size), [](Pixel& p) { std::swap(p.r, p.b); });
  EXPECT_TRUE(mentions(pattern(swapped), {"red and blue swapped.", "are identical"}));
  const auto moved = [&](const Image& from, int x_sign, int x_shift, int y_sign, int y_shift) {
    Image file(from.shape());
    for_each_pixel(Rect::of(size), [&](int x, int y) {
      store_pixel(file.rows(), x, y,
                  load_pixel(from.rows(), std::clamp(x_sign * x + x_shift, 0, 130),
                             std::clamp(y_sign * y + y_shift, 0, 82)));
    });
    return pattern(file);
  };
  EXPECT_TRUE(mentions(moved(picture_, -1, 130, 1, 0), {"is flipped left to right."}));
  EXPECT_TRUE(mentions(moved(swapped, 1, 0, -1, 82), {"swapped and is flipped top to bottom."}));
  EXPECT_TRUE(mentions(moved(picture_, 1, -1, 1, 0), {"shifted one pixel right."}));
  EXPECT_TRUE(mentions(moved(picture_, 1, 1, 1, 1), {"shifted one pixel left and up."}));
  EXPECT_EQ(pattern(formula_image(rgb8, true)), "");
}

class Slips : public testing::Test {
 protected:
  std::string pattern(const Image& file) {
    return pattern_of(result_, file, compared(result_, file).whole);
  }
  Image zeroed(const Image& image, Rect where) {
    return changed(image, where, [](Pixel& pixel) { pixel = {}; });
  }
  /// The file whose sample `place(x, y)` is sample x of the result's row y.
  Image laid_out(const std::function<int(int, int)>& place) {
    Image file = image_of(result_.shape(), {0});
    for_each_pixel({0, 0, 3 * width, height}, [&](int x, int y) {
      if (place(x, y) < 3 * width * height)
        file.rows().data[place(x, y)] = result_.rows().at(0, y)[x];
    });
    return file;
  }
  Image in_tiles(Size tile) {
    Image file(result_.shape());
    for_each_pixel({0, 0, divide_up(width, tile.width), divide_up(height, tile.height)},
                   [&](int column, int row) {
                     const Rect part = file.shape().bounds().overlap(
                         {column * tile.width, row * tile.height, tile.width, tile.height});
                     const Image done = after(
                         source_, concat("crop x=", part.x, " y=", part.y, " width=", part.width,
                                         " height=", part.height, " | box size=5"));
                     Rows placed = done.rows();
                     placed.window = part;
                     copy_rows(placed, file.rows().part(part));
                   });
    return file;
  }

  static constexpr int width = 288;
  static constexpr int height = 200;
  Image source_ = load_image("sample:288x200");
  Image result_ = after(source_, "box size=5");
};

TEST_F(Slips, ALastBlockThatWasNeverWritten) {
  const Image right = zeroed(result_, {256, 0, 32, height});
  EXPECT_TRUE(mentions(pattern(right), {"last 32 columns", "all 0", "partial block"}));
  EXPECT_TRUE(mentions(pattern(zeroed(right, {0, 192, width, 8})), {"32 columns and 8 rows"}));
  EXPECT_TRUE(mentions(pattern(zeroed(result_, {32, 199, 256, 1})), {"last 256 pixels"}));
  const Image bytes = zeroed(changed(result_, {281, 199, 1, 1}, [](Pixel& pixel) { pixel.b = 0; }),
                             {282, 199, 6, 1});
  EXPECT_TRUE(mentions(pattern(bytes), {"last 7 pixels"}));
  const Image strays = changed(after(source_, "box size=5 border=zero"), {100, 90, 1, 1},
                               [](Pixel& pixel) { pixel.r += 1; });
  EXPECT_TRUE(mentions(pattern(strays), {"along the border"}));
  const Image stale = changed(result_, {256, 0, 32, height},
                              [](Pixel& pixel) { pixel.r = std::fmod(pixel.r + 99, 256.F); });
  EXPECT_TRUE(mentions(pattern(stale), {"last 32 columns", "partial block"}));
  EXPECT_TRUE(mentions(pattern(after(source_, "box size=5 border=zero")),
                       {"along the border, within 2 pixels"}));
}

TEST_F(Slips, SeamsBetweenTiles) {
  EXPECT_TRUE(
      mentions(pattern(in_tiles({32, 32})), {"seams between tiles of 32×32", "within 2 pixels"}));
  EXPECT_TRUE(mentions(pattern(in_tiles({64, 16})), {"tiles of 64×16"}));
  EXPECT_TRUE(mentions(pattern(in_tiles({width, 50})), {"strips of 50 rows"}));
}

TEST_F(Slips, AWrongPitchAndPlanesForPixels) {
  EXPECT_TRUE(mentions(pattern(laid_out([](int x, int y) { return y * 1024 + x; })),
                       {"pitch", "written 1024 bytes", "864"}));
  EXPECT_TRUE(mentions(pattern(laid_out([](int x, int y) { return y * width + x; })),
                       {"written 288 bytes"}));
  const Image planar = laid_out([](int x, int y) { return (x % 3 * height + y) * width + x / 3; });
  EXPECT_TRUE(mentions(pattern(planar), {"planar samples were taken for packed"}));
  const Image packed = std::exchange(result_, planar);
  EXPECT_TRUE(mentions(pattern(packed), {"packed samples were taken for planar"}));
}

TEST_F(Slips, TruncatingForRounding) {
  const Image exact_means = after(source_, "depth to=float | box size=5");
  const Image file(result_.shape());
  for_each_pixel(file.shape().bounds(), [&](int x, int y) {
    store_pixel(file.rows(), x, y, load_pixel(exact_means.rows(), x, y).map([](float mean) {
      return std::floor(255 * mean + 0.01F);
    }));
  });
  EXPECT_TRUE(mentions(pattern(file), {"truncate"}));
  for (const char* other : {"blur sigma=4", "invert", "box size=5 | add value=1", "gamma value=2",
                            "box size=5 | threshold | convolve"}) {
    EXPECT_EQ(pattern(after(source_, other)), "") << other;
  }
}

TEST_F(Comparing, ReducingErrorsLosesNone) {
  const Image other = changed(flat_, {130, 82, 1, 1}, [](Pixel& pixel) { pixel.b += 1; });
  Image errors = signed_errors(flat_.rows(), other.rows(), Rect::of(size), 2);
  EXPECT_EQ(load_pixel(errors.rows(), 32, 20), (Pixel{0, 0, -1, 0}));
  while (errors.shape().size.area() > 1) errors = halved_errors(errors);
  EXPECT_EQ(load_pixel(errors.rows(), 0, 0), (Pixel{0, 0, -1, 0}));
}

Comparison followed(ChainRunner first, const Image& source, std::string_view text) {
  ChainRunner second(BackendKind::reference);
  const Chain chain = parse_chain(text);
  const ImagePair results = {
      {{"first", first.run(source, chain, {})}, {"second", second.run(source, chain, {})}}};
  Comparison comparison = compare_images(results);
  comparison.trail = follow_steps(first, second, source, chain, results);
  return comparison;
}

ChainRunner faulty(const char* pass, Rect pixels, float error) {
  return ChainRunner(
      Processor{[=] { return std::make_unique<FaultyBackend>(pass, pixels, error); }});
}

TEST_F(Comparing, NamesAFaultyStepInMidChainAndNoOther) {
  const Comparison result =
      followed(faulty("median", {9, 7, 2, 3}, 40), picture_, "invert | !gray | median | dilate");
  const std::vector<StepComparison>& steps = result.trail->steps;
  ASSERT_EQ(steps.size(), 3U);
  EXPECT_EQ(result.trail->culprit(), &steps[1]);
  EXPECT_EQ(steps[0].accumulated.differing, 0);
  EXPECT_EQ(steps[1].own.differing, 6);
  EXPECT_EQ(steps[1].own.extent, (Rect{9, 7, 2, 3}));
  EXPECT_EQ(steps[2].own.differing, 0);
  EXPECT_GT(steps[2].accumulated.differing, 0);
  EXPECT_EQ(result.agreement(), Agreement::differs);
  EXPECT_TRUE(mentions(account_of(result).at(0), {"Step 3 (median)", "40 levels in 6 pixels"}));
}

TEST_F(Comparing, SaysWhenALaterStepOnlyMagnifies) {
  const Comparison result = followed(faulty("blur", {4, 4, 5, 2}, 1),
                                     image_of({size, gray8}, {128}), "blur | threshold level=128");
  EXPECT_EQ(result.agreement(), Agreement::within_tolerance);
  EXPECT_TRUE(mentions(account_of(result).front(), {"Step 1 (blur) is the first to differ"}));
  EXPECT_EQ(account_of(result).back(),
            "blur differs by 1 level in 10 pixels; threshold turns 10 of those into 255.");
}

TEST_F(Comparing, OneBrightPixelWidensOnlyTheToleranceOfItsOwnWindow) {
  const Image floats = changed(image_of({size, {Depth::f32}}, {0.25}), {5, 5, 1, 1},
                               [](Pixel& pixel) { pixel.r = -3.4e38F; });
  EXPECT_EQ(followed(faulty("box", {60, 60, 1, 1}, 0.01F), floats, "box size=3").agreement(),
            Agreement::differs);
  const Image bright = changed(floats, {5, 5, 1, 1}, [](Pixel& pixel) { pixel.r = 9000; });
  const Comparison near = followed(faulty("box", {6, 6, 1, 1}, 0.01F), bright, "box size=3");
  EXPECT_EQ(near.agreement(), Agreement::within_tolerance);
  EXPECT_TRUE(mentions(account_of(near).back(), {"brighter than white"}));
}

TEST_F(Comparing, AStepThatMayStrayMayNotGiveANan) {
  const Image floats = image_of({size, {Depth::f32}}, {0.5});
  const Image other = changed(floats, {5, 5, 1, 1}, [](Pixel& pixel) { pixel.r = std::nanf(""); });
  EXPECT_FALSE((Allowance{1, 0.001}).admits(discrepancy_of(floats.rows(), other.rows(), {1})));
}

TEST_F(Comparing, AFaultThatShowsOnlyWhenFusedIsNoPass) {
  const Comparison result =
      followed(faulty("invert | gamma", {0, 0, 1, 1}, 9), picture_, "invert | gamma value=2");
  EXPECT_EQ(result.trail->culprit(), nullptr);
  EXPECT_EQ(result.agreement(), Agreement::differs);
}

TEST_F(Comparing, CudaKeepsEveryStepsTolerance) {
  SKIP_WITHOUT_GPU();
  const Comparison result = followed(ChainRunner(BackendKind::cuda), picture_,
                                     "exposure stops=0.3 | blur sigma=2 | gray | threshold");
  EXPECT_NE(result.agreement(), Agreement::differs) << join(account_of(result), " ");
}

}  // namespace
}  // namespace warplight
