// Expected values come from OpenCV's documented results or from arithmetic, never from Warplight.

#include "support/backend_test.h"

namespace warplight {
namespace {

using KnownAnswers = BackendTest;
using Floats = std::vector<float>;

Image row_of(const Floats& samples, Format format = gray8) {
  return image_of({{static_cast<int>(samples.size()) / format.channels(), 1}, format}, samples);
}

TEST_P(KnownAnswers, ToneStepsFollowTheirFormulas) {
  const Image ramp = row_of({0, 64, 128, 200, 255});
  EXPECT_EQ(result("invert", ramp), (Floats{255, 191, 127, 55, 0}));
  EXPECT_EQ(result("brightness-contrast brightness=10.25 contrast=2", ramp),
            (Floats{0, 11, 139, 255, 255}));
  EXPECT_EQ(result("gamma value=2", ramp), (Floats{0, 128, 181, 226, 255}));
  EXPECT_EQ(result("exposure stops=1", ramp), (Floats{0, 90, 176, 255, 255}));
  EXPECT_EQ(result("threshold", row_of({127, 128, 129})), (Floats{0, 0, 255}));
  EXPECT_EQ(result("threshold level=127.9 invert=true", row_of({127, 128})), (Floats{255, 0}));
}

TEST_P(KnownAnswers, HalvesRoundToEven) {
  EXPECT_EQ(result("add value=0.5", row_of({0, 1, 2, 3})), (Floats{0, 2, 2, 4}));
}

TEST_P(KnownAnswers, ALevelMeansTheSameAtEveryDepth) {
  for (const std::string depth : {"16", "float"}) {
    EXPECT_EQ(
        result("depth to=" + depth + " | add value=10 | invert | depth to=8", row_of({0, 100})),
        (Floats{245, 145}));
    EXPECT_EQ(
        result("depth to=" + depth + " | threshold level=128 | depth to=8", row_of({128, 129})),
        (Floats{0, 255}));
  }
  EXPECT_EQ(result("depth to=16", row_of({1, 2, 255, 128}, rgba8)),
            (Floats{257, 514, 65535, 32896}));
}

TEST_P(KnownAnswers, GrayAndSaturationWeighTheColours) {
  const Image primaries = row_of({255, 0, 0, 0, 255, 0, 0, 0, 255}, rgb8);
  EXPECT_EQ(result("gray", primaries), (Floats{76, 150, 29}));
  EXPECT_EQ(result("gray", row_of({255, 0, 0, 9}, rgba8)), (Floats{76, 76, 76, 9}));
  EXPECT_EQ(result("saturation amount=0.5", row_of({200, 100, 0}, rgb8)), (Floats{159, 109, 59}));
}

TEST_P(KnownAnswers, ArithmeticSaturatesAndLeavesAlpha) {
  const Image first = row_of({200, 100, 10, 255}, rgba8);
  const Image second = row_of({100, 100, 100, 255}, rgba8);
  EXPECT_EQ(samples_of(backend_->run(with_file("add image=x", second), first)),
            (Floats{255, 200, 110, 255}));
  EXPECT_EQ(samples_of(backend_->run(with_file("subtract image=x", second), first)),
            (Floats{100, 0, 0, 255}));
}

TEST_P(KnownAnswers, ASecondImageIsCentredStretchedAndConverted) {
  const Image first = row_of({1, 2, 3});
  const Image deep = row_of({2570}, {Depth::u16, false, false});
  EXPECT_EQ(samples_of(backend_->run(with_file("add image=x fit=center", deep), first)),
            (Floats{1, 12, 3}));
  EXPECT_EQ(samples_of(backend_->run(with_file("add image=x fit=stretch", deep), first)),
            (Floats{11, 12, 13}));
  EXPECT_EQ(
      samples_of(backend_->run(with_file("add image=x", row_of({1, 2, 3}, rgb8)), row_of({10}))),
      (Floats{11, 12, 13}));
}

TEST_P(KnownAnswers, TheEdgeRampClampsOn8BitAndKeepsItsSignInFloat) {
  const Image ramp = row_of({10, 20, 40, 80, 160});
  EXPECT_EQ(result("convolve kernel=\"-1,-2,3\"", ramp), (Floats{20, 70, 140, 255, 0}));
  const Image as_float = row_of(samples_of(ramp), {Depth::f32, false, false});
  EXPECT_EQ(result("convolve kernel=\"-1,-2,3\"", as_float), (Floats{20, 70, 140, 280, -160}));
  EXPECT_EQ(result("convolve kernel=\"-1,-2,3\" flip=true border=replicate", as_float),
            (Floats{-10, -50, -100, -200, -240}));
  EXPECT_NEAR(result("depth to=float | convolve kernel=\"-1,-2,3\"", ramp).back(), -160. / 255,
              1e-6);
}

TEST_P(KnownAnswers, EachBorderRuleSuppliesItsOwnPixels) {
  const Image row = row_of({1, 2, 3});
  const std::string two_left = "convolve kernel=\"1,0,0,0,0\" border=";
  EXPECT_EQ(result(two_left + "reflect101", row), (Floats{3, 2, 1}));
  EXPECT_EQ(result(two_left + "reflect", row), (Floats{2, 1, 1}));
  EXPECT_EQ(result(two_left + "replicate", row), (Floats{1, 1, 1}));
  EXPECT_EQ(result(two_left + "zero", row), (Floats{0, 0, 1}));
}

TEST_P(KnownAnswers, BlurSpreadsAPointIntoSevenGaussianTaps) {
  const Image point = row_of({0, 0, 0, 0, 10000, 0, 0, 0, 0}, {Depth::u16, false, false});
  EXPECT_EQ(result("blur sigma=1", point), (Floats{0, 44, 540, 2420, 3991, 2420, 540, 44, 0}));
}

TEST_P(KnownAnswers, TheSevenPixelEllipseHasOpenCvsRows) {
  Floats point(49);
  point[24] = 9;
  const Floats dilated = result("dilate size=7", image_of({{7, 7}, gray8}, point));
  std::vector<long> widths;
  for (auto row = dilated.begin(); row != dilated.end(); row += 7)
    widths.push_back(std::count(row, row + 7, 9));
  EXPECT_EQ(widths, (std::vector<long>{1, 5, 7, 7, 7, 5, 1}));
  EXPECT_EQ(result("erode size=2 shape=rect", row_of({5, 1, 7, 9})), (Floats{5, 1, 1, 7}));
}

TEST_P(KnownAnswers, ResizeHasOpenCvsCentres) {
  EXPECT_EQ(
      result("resize width=4 height=1 filter=linear", row_of({0, 10, 20, 30, 40, 50, 60, 70})),
      (Floats{5, 25, 45, 65}));
  EXPECT_EQ(result("resize width=4 height=1 filter=linear", row_of({0, 100})),
            (Floats{0, 25, 75, 100}));
  EXPECT_EQ(result("resize width=4 height=1 filter=area", row_of({0, 100})),
            (Floats{0, 0, 100, 100}));
  EXPECT_EQ(result("resize width=2 height=1", row_of({0, 30, 90})), (Floats{10, 70}));
  EXPECT_EQ(result("resize width=2 height=1 filter=nearest", row_of({1, 2, 3, 4})), (Floats{1, 3}));
  EXPECT_EQ(result("resize width=1 height=1", row_of({255, 0, 0, 255, 0, 255, 0, 0}, rgba8)),
            (Floats{255, 0, 0, 128}));
}

TEST_P(KnownAnswers, CropKeepsItsRectangle) {
  EXPECT_EQ(result("crop x=1 y=1 width=1", image_of({{3, 3}, gray8}, {1, 2, 3, 4, 5, 6, 7, 8, 9})),
            (Floats{5, 8}));
}

ON_ALL_BACKENDS(KnownAnswers);

}  // namespace
}  // namespace warplight
