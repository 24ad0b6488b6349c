// Expected values were worked out in double precision from each operation's stated meaning.

#include <limits>

#include "engine/files/cube_file.h"
#include "support/backend_test.h"

namespace warplight {
namespace {

Image row_of(const std::vector<float>& samples, Format format = gray8) {
  return image_of({{static_cast<int>(samples.size()) / format.channels(), 1}, format}, samples);
}

Image ramp() { return row_of({0, 40, 100, 160, 220, 255}); }
Image colours() { return row_of({200, 100, 40, 30, 60, 90, 128, 128, 128}, rgb8); }

Chain with_cube(std::string_view text) {
  Chain chain = parse_chain("lut file=table.cube");
  change_files(chain.front(), [&](const Parameter& /*parameter*/, File& file) {
    file.content = std::make_shared<const FileContent>(parse_cube(text));
  });
  return chain;
}

class FormulaAnswers : public BackendTest {
 protected:
  /// Runs the chain on an 8-bit image at every depth. `levels` are unrounded, and clipped to
  /// 0..255.
  void expect_levels(const Chain& chain, const Image& input, const std::vector<double>& levels) {
    for (const char* depth : {"8", "16", "float"}) {
      const Image output = backend_->run(chain, reference_.run(concat("depth to=", depth), input));
      const Format format = output.shape().format;
      const double bound = format.depth == Depth::u8 ? 0.55 : 0.04;
      const std::vector<float> samples = samples_of(output);
      ASSERT_EQ(samples.size(), levels.size()) << chain_line(chain);
      for (std::size_t i = 0; i < samples.size(); ++i) {
        EXPECT_NEAR(std::clamp(samples[i] * 255. / format.full(), 0., 255.), levels[i], bound)
            << chain_line(chain) << " at depth " << depth << ", sample " << i;
      }
    }
  }
  void expect_levels(std::string_view chain, const Image& input,
                     const std::vector<double>& levels) {
    expect_levels(parse_chain(chain), input, levels);
  }
};

TEST_P(FormulaAnswers, WhiteBalanceScalesLinearLight) {
  expect_levels("white-balance temperature=40 tint=0", colours(),
                {221.33, 97.69, 33.13, 34.39, 58.5, 76.77, 142.16, 125.12, 109.94});
  expect_levels("white-balance temperature=-25 tint=60", colours(),
                {199.51, 98.11, 48.25, 29.9, 58.77, 105.88, 127.67, 125.64, 149.69});
}

TEST_P(FormulaAnswers, LevelsMapsTheEndsAndBendsTheMiddle) {
  expect_levels("levels black=20 white=200", ramp(), {0, 28.33, 113.33, 198.33, 255, 255});
  expect_levels("levels black=20 white=200 gamma=2 out-black=10 out-white=240", ramp(),
                {10, 86.67, 163.33, 212.84, 240, 240});
  expect_levels("levels out-black=200 out-white=50", ramp(),
                {200, 176.47, 141.18, 105.88, 70.59, 50});
}

TEST_P(FormulaAnswers, CurvesIsAMonotoneCubicAndFlatOutsideItsPoints) {
  expect_levels("curves points=\"0,0; 64,30; 180,220; 255,255\"", ramp(),
                {0, 16.66, 80.01, 197.41, 240.69, 255});
  expect_levels("curves points=\"30,50; 120,200; 200,80\"", ramp(),
                {50, 68.31, 186.83, 155, 80, 80});
  expect_levels("curves points=\"0,0; 64,30; 180,220; 255,255\" channel=green", colours(),
                {200, 80.01, 40, 30, 27.34, 90, 128, 137.53, 128});
}

TEST_P(FormulaAnswers, PosterizePicksTheNearestValue) {
  expect_levels("posterize", row_of({0, 42, 43, 127, 128, 212, 213}),
                {0, 0, 85, 85, 170, 170, 255});
  expect_levels("posterize levels=2", ramp(), {0, 0, 0, 255, 255, 255});
}

TEST_P(FormulaAnswers, VibranceActsMostOnDullColours) {
  expect_levels("vibrance amount=60", colours(),
                {217.2, 94.85, 21.43, 18.78, 62.55, 106.31, 128, 128, 128});
  expect_levels("vibrance amount=-100", colours(),
                {171.34, 108.59, 70.94, 48.7, 55.76, 62.81, 128, 128, 128});
}

TEST_P(FormulaAnswers, HueTurnsAboutTheGrayAxis) {
  expect_levels("hue degrees=120", colours(), {40, 200, 100, 90, 30, 60, 128, 128, 128});
  expect_levels("hue degrees=-35", colours(),
                {204.2, 49.43, 86.38, 25.49, 79.87, 74.64, 128, 128, 128});
}

TEST_P(FormulaAnswers, ShadowsAndHighlightsScaleByLuma) {
  expect_levels("shadows-highlights shadows=70 highlights=0", colours(),
                {237.48, 118.74, 47.5, 42.99, 85.98, 128.97, 150.22, 150.22, 150.22});
  expect_levels("shadows-highlights shadows=20 highlights=-80", colours(),
                {170.76, 85.38, 34.15, 29.68, 59.36, 89.04, 108.75, 108.75, 108.75});
}

TEST_P(FormulaAnswers, ColorMatrixMixesByRowsAndAddsLevels) {
  expect_levels("color-matrix matrix=\"0,1,0; 0,0,1; 1,0,0\"", colours(),
                {100, 40, 200, 60, 90, 30, 128, 128, 128});
  expect_levels("color-matrix matrix=\"0.5,0.25,0,10; -1,0,2,0; 0,0,1,-35\"", colours(),
                {135, 0, 5, 40, 150, 55, 106, 128, 93});
}

TEST_P(FormulaAnswers, ChannelShowsOneChannelAsGray) {
  expect_levels("channel pick=red", colours(), {200, 30, 128});
  expect_levels("channel pick=green", colours(), {100, 60, 128});
  expect_levels("channel pick=blue", colours(), {40, 90, 128});
  expect_levels("channel pick=alpha", colours(), {255, 255, 255});
  expect_levels("channel pick=alpha", row_of({1, 2, 3, 90}, rgba8), {90, 90, 90, 90});
}

TEST_P(FormulaAnswers, VignetteFallsOffOnAnEllipse) {
  const Image flat = image_of({{4, 3}, gray8}, {200});
  expect_levels(
      "vignette", flat,
      {162.03, 199.99, 199.99, 162.03, 198.94, 200, 200, 198.94, 162.03, 199.99, 199.99, 162.03});
  expect_levels(
      "vignette amount=-0.25 radius=0.4 softness=0.6", flat,
      {250, 237.42, 237.42, 250, 240.27, 202.25, 202.25, 240.27, 250, 237.42, 237.42, 250});
}

TEST_P(FormulaAnswers, BlendHasTheModesOfCss) {
  const Image top = row_of({90, 210, 30, 70, 250, 120});
  expect_levels(with_file("blend image=top opacity=0.75 mode=normal", top), ramp(),
                {67.5, 167.5, 47.5, 92.5, 242.5, 153.75});
  expect_levels(with_file("blend image=top opacity=0.75 mode=multiply", top), ramp(),
                {0, 34.71, 33.82, 72.94, 216.76, 153.75});
  expect_levels(with_file("blend image=top opacity=0.75 mode=screen", top), ramp(),
                {67.5, 172.79, 113.68, 179.56, 245.74, 255});
  expect_levels(with_file("blend image=top opacity=0.75 mode=overlay", top), ramp(),
                {0, 59.41, 42.65, 127.87, 245.22, 255});
  expect_levels(with_file("blend image=top opacity=0.75 mode=darken", top), ramp(),
                {0, 40, 47.5, 92.5, 220, 153.75});
  expect_levels(with_file("blend image=top opacity=0.75 mode=lighten", top), ramp(),
                {67.5, 167.5, 100, 160, 242.5, 255});
}

TEST_P(FormulaAnswers, BlendHonoursTheSecondImagesAlpha) {
  const Image top = row_of({0, 250, 100, 255, 0, 250, 100, 102, 0, 250, 100, 0}, rgba8);
  expect_levels(with_file("blend image=top", top), colours(),
                {100, 175, 70, 24, 98, 92, 128, 128, 128});
}

TEST_P(FormulaAnswers, SharpenAddsTheDifferenceFromTheBlur) {
  const Image edge = row_of({80, 80, 80, 80, 160, 160, 160, 160});
  expect_levels("sharpen", edge, {80, 79.65, 75.32, 55.96, 184.04, 164.68, 160.35, 160});
  expect_levels("sharpen amount=2.5 threshold=10", edge,
                {80, 80, 80, 19.91, 220.09, 160, 160, 160});
}

TEST_P(FormulaAnswers, AutoLevelsStretchesBetweenPercentiles) {
  expect_levels("auto-levels clip=0", row_of({50, 60, 110, 150}), {0, 25.5, 153, 255});
  expect_levels("auto-levels clip=10", row_of({0, 50, 60, 70, 80, 90, 100, 110, 120, 150, 255}),
                {0, 0, 25.5, 51, 76.5, 102, 127.5, 153, 178.5, 255, 255});
  expect_levels("auto-levels clip=0", colours(), {255, 105, 15, 0, 45, 90, 147, 147, 147});
  expect_levels("auto-levels", row_of({77, 77, 77}), {77, 77, 77});
}

TEST_P(FormulaAnswers, AutoLevelsBringsAFloatRangeIntoViewPastANan) {
  constexpr Format floats{Depth::f32, false, false};
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const Image stretched =
      backend_->run("auto-levels clip=0", row_of({56, -5, nan, 300, 147.5}, floats));
  EXPECT_TRUE(within(rounded, stretched, row_of({0.2F, 0, nan, 1, 0.5F}, floats)));
}

TEST_P(FormulaAnswers, A1dTableIsInterpolatedLinearly) {
  expect_levels(with_cube("LUT_1D_SIZE 3\n0 1 0.2\n0.25 0.8 0.2\n1 0 0.6\n"), colours(),
                {172.5, 215, 51, 15, 231, 51, 64.5, 203.2, 51.4});
}

TEST_P(FormulaAnswers, ATableIsHeldAtTheEdgesOfItsDomain) {
  expect_levels(with_cube("LUT_1D_SIZE 3\nDOMAIN_MIN 0.2 0 0.25\nDOMAIN_MAX 0.6 2 1\n0 1 0.2\n0.25 "
                          "0.8 0.2\n1 0 0.6\n"),
                colours(), {255, 235, 51, 0, 243, 51, 161.25, 229.4, 51});
}

TEST_P(FormulaAnswers, A3dTableIsInterpolatedInEachOfItsSixTetrahedra) {
  const Image orders = row_of(
      {200, 120, 30, 200, 30, 120, 120, 200, 30, 120, 30, 200, 30, 200, 120, 30, 120, 200}, rgb8);
  const Chain chain = with_cube(
      "LUT_3D_SIZE 2\n0 0.1 0\n0.9 0 0.3\n0.2 1 0\n0.4 0.3 1\n1 0.2 0.7\n0 0.8 0.1\n0.6 0 0.9\n1 1 "
      "0.5\n");
  expect_levels(chain, orders,
                {138, 62.5, 129, 102, 107.5, 48, 82, 142.5, 105, 110, 123.5, 80, 100, 115.5, 96,
                 164, 51.5, 152});
}

TEST_P(FormulaAnswers, A3dTableRunsThroughRedFirstAndBlueLast) {
  std::string table = "LUT_3D_SIZE 5\n";
  for (int i = 0; i < 125; ++i) {
    const int red = i % 5;
    const int green = i / 5 % 5;
    const int blue = i / 25;
    table += concat(blue / 4., " ", red / 4., " ", 1 - green / 4., "\n");
  }
  expect_levels(with_cube(table), colours(), {40, 200, 155, 90, 30, 195, 128, 128, 127});
}

ON_ALL_BACKENDS(FormulaAnswers);

}  // namespace
}  // namespace warplight
