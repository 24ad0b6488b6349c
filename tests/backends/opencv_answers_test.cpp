// Each expected image comes from the plain OpenCV call that a user would write for the step.

#include "support/opencv_test.h"

namespace warplight {
namespace {

using OpenCvAnswers = OpenCvTest;

TEST_P(OpenCvAnswers, BoxIsBlur) {
  for (const int size : {3, 5, 9, 31}) {
    expect_same(concat("box size=", size), size <= 9 ? exact : rounded,
                [=](const cv::Mat& in, cv::Mat& out) {
                  cv::blur(in, out, {size, size});
                });
  }
}

TEST_P(OpenCvAnswers, MedianIsMedianBlur) {
  for (const int size : {3, 5, 7, 15}) {
    expect_same(concat("median size=", size), exact,
                [=](const cv::Mat& in, cv::Mat& out) { cv::medianBlur(in, out, size); });
  }
}

TEST_P(OpenCvAnswers, MedianKeepsTheCornersOfAFlatImage) {
  const Image flat = image_of({{11, 11}, gray8}, {204});
  EXPECT_TRUE(identical(backend_->run("median size=5", flat), flat));
}

TEST_P(OpenCvAnswers, BilateralIsBilateralFilter) {
  expect_same("bilateral", rounded,
              [](const cv::Mat& in, cv::Mat& out) { cv::bilateralFilter(in, out, 9, 25, 3); });
  expect_same("bilateral size=5 sigma-color=80 sigma-space=1.5", rounded,
              [](const cv::Mat& in, cv::Mat& out) { cv::bilateralFilter(in, out, 5, 80, 1.5); });
}

TEST_P(OpenCvAnswers, SobelIsSobelOfGray) {
  expect_same("sobel output=x", exact,
              [](const cv::Mat& in, cv::Mat& out) { cv::Sobel(in_gray(in), out, CV_8U, 1, 0); });
  expect_same("sobel output=y", exact,
              [](const cv::Mat& in, cv::Mat& out) { cv::Sobel(in_gray(in), out, CV_8U, 0, 1); });
  expect_same("sobel", rounded, [](const cv::Mat& in, cv::Mat& out) {
    cv::Mat across;
    cv::Mat down;
    cv::Sobel(in_gray(in), across, CV_32F, 1, 0);
    cv::Sobel(in_gray(in), down, CV_32F, 0, 1);
    cv::magnitude(across, down, out);
    out.convertTo(out, CV_8U);
  });
}

TEST_P(OpenCvAnswers, LaplacianIsTheAbsoluteLaplacianOfGray) {
  expect_same("laplacian", exact, [](const cv::Mat& in, cv::Mat& out) {
    cv::Mat signed_result;
    cv::Laplacian(in_gray(in), signed_result, CV_16S);
    cv::convertScaleAbs(signed_result, out);
  });
}

TEST_P(OpenCvAnswers, OpenAndCloseAreMorphologyEx) {
  using Named = std::pair<const char*, int>;
  for (const Named& step : {Named{"open", cv::MORPH_OPEN}, Named{"close", cv::MORPH_CLOSE}}) {
    for (const Named& shape : {Named{"ellipse", cv::MORPH_ELLIPSE}, Named{"rect", cv::MORPH_RECT},
                               Named{"cross", cv::MORPH_CROSS}}) {
      for (const int iterations : {1, 2}) {
        const int size = iterations == 1 ? 7 : 3;
        const cv::Mat element = cv::getStructuringElement(shape.second, {size, size});
        expect_same(
            concat(step.first, " shape=", shape.first, " size=", size, " iterations=", iterations),
            exact, [&](const cv::Mat& in, cv::Mat& out) {
              cv::morphologyEx(in, out, step.second, element, {-1, -1}, iterations);
            });
      }
    }
  }
}

TEST_P(OpenCvAnswers, AdaptiveThresholdIsOpenCvs) {
  for (const bool gaussian : {false, true}) {
    // A Gaussian mean summed in another order can round the other way.
    const Tolerance tolerance{.stray_share = gaussian ? 0.002 : 0};
    const int method = gaussian ? cv::ADAPTIVE_THRESH_GAUSSIAN_C : cv::ADAPTIVE_THRESH_MEAN_C;
    for (const int size : {3, 7, 11, 25}) {
      for (const double offset : {2., -1.5}) {
        expect_same(concat("adaptive-threshold size=", size, " offset=", offset,
                           " method=", gaussian ? "gaussian" : "mean"),
                    tolerance, [=](const cv::Mat& in, cv::Mat& out) {
                      cv::adaptiveThreshold(in_gray(in), out, 255, method, cv::THRESH_BINARY, size,
                                            offset);
                    });
      }
    }
  }
}

TEST_P(OpenCvAnswers, OtsuIsThresholdWithOtsusLevel) {
  expect_same("otsu", exact, [](const cv::Mat& in, cv::Mat& out) {
    cv::threshold(in_gray(in), out, 0, 255, cv::THRESH_OTSU);
  });
}

TEST_P(OpenCvAnswers, OtsuOnSixteenBitsCountsEveryValue) {
  for (const double largest : {4095., 65535.}) {
    cv::Mat input;
    smooth_noise({131, 97}, gray8, 2).convertTo(input, CV_16U, largest / 255);
    input += noise({131, 97}, {Depth::u16, false}) / 4096;
    const Image image({{131, 97}, {Depth::u16, false}});
    input.copyTo(mat_of(image.rows()));
    const Image expected(image.shape());
    cv::threshold(input, mat_of(expected.rows()), 0, 65535, cv::THRESH_OTSU);
    EXPECT_TRUE(identical(backend_->run("otsu", image), expected)) << largest;
  }
}

TEST_P(OpenCvAnswers, ResizeByAScaleIsResizeWithFxAndFy) {
  // Where an enlarged pixel starts exactly on an edge, OpenCV's area is at the mercy of a rounding.
  for (const double scale : {0.3, 0.77, 1.317}) {
    for (const auto& [name, flag] : {std::pair("nearest", cv::INTER_NEAREST),
                                     {"linear", cv::INTER_LINEAR},
                                     {"cubic", cv::INTER_CUBIC},
                                     {"area", cv::INTER_AREA}}) {
      expect_same(concat("resize scale=", scale, " filter=", name),
                  flag == cv::INTER_NEAREST ? exact : rounded,
                  [&, flag = flag](const cv::Mat& in, cv::Mat& out) {
                    cv::resize(in, out, {}, scale, scale, flag);
                  });
    }
  }
}

TEST_P(OpenCvAnswers, EqualizeIsEqualizeHist) {
  expect_same("equalize", exact, [](const cv::Mat& in, cv::Mat& out) { cv::equalizeHist(in, out); },
              {gray8});
}

TEST_P(OpenCvAnswers, ClaheIsOpenCvsWhetherOrNotTheTilesDivideTheSides) {
  for (const double clip : {2., 40.}) {
    for (const int tiles : {3, 8}) {
      expect_same(concat("clahe clip=", clip, " tiles=", tiles), rounded,
                  [=](const cv::Mat& in, cv::Mat& out) {
                    cv::createCLAHE(clip, {tiles, tiles})->apply(in, out);
                  },
                  {gray8}, {{144, 96}, {144, 97}, {131, 96}, {131, 97}});
    }
  }
}

TEST_P(OpenCvAnswers, CannyIsCannyOfGray) {
  for (const Range limits : {Range{50, 150}, Range{20.5, 90}, Range{250, 100}}) {
    expect_same(concat("canny low=", limits.low, " high=", limits.high), exact,
                [=](const cv::Mat& in, cv::Mat& out) {
                  cv::Canny(in_gray(in), out, limits.low, limits.high);
                });
  }
}

TEST_P(OpenCvAnswers, CannyReachesTheBorder) {
  const Shape shape{{8, 8}, gray8};
  const Image halves = image_of(shape, {0, 0, 0, 0, 255, 255, 255, 255});
  EXPECT_TRUE(identical(backend_->run("canny low=50 high=100", halves),
                        image_of(shape, {0, 0, 0, 255, 0, 0, 0, 0})));
}

TEST_P(OpenCvAnswers, CannyTracesALongWeakSnakeFromOneStrongSpot) {
  constexpr int side = 301;
  constexpr int pitch = 12;
  constexpr int thickness = 6;
  cv::Mat snake = cv::Mat::zeros(side, side, CV_8U);
  int last_row = 0;
  for (int y = pitch; y + 2 * pitch < side; y += pitch) {
    snake(cv::Rect(pitch, y, side - 2 * pitch, thickness)) = 20;
    const int turn = y / pitch % 2 == 1 ? side - pitch - thickness : pitch;
    snake(cv::Rect(turn, y, thickness, pitch)) = 20;
    last_row = y;
  }
  const std::string chain = "canny low=30 high=200";
  EXPECT_TRUE(
      identical(backend_->run(chain, image_from(snake)), image_of({{side, side}, gray8}, {0})));

  snake(cv::Rect(pitch, pitch, thickness, thickness)) = 70;
  cv::Mat expected;
  cv::Canny(snake, expected, 30, 200);
  ASSERT_GT(cv::countNonZero(expected.rowRange(last_row - 1, side)), side);
  EXPECT_TRUE(identical(backend_->run(chain, image_from(snake)), image_from(expected)));
}

TEST_P(OpenCvAnswers, MultiplyAndDifferenceAreMultiplyAndAbsdiff) {
  for (const Format format : {gray8, rgb8}) {
    const cv::Mat first = noise({67, 45}, format);
    const cv::Mat second = noise({67, 45}, format);
    const auto run = [&](std::string_view chain) {
      return backend_->run(with_file(chain, image_from(second)), image_from(first));
    };
    cv::Mat expected;
    cv::multiply(first, second, expected, 1. / 255);
    EXPECT_TRUE(within(rounded, run("multiply image=second"), image_from(expected)));
    cv::absdiff(first, second, expected);
    EXPECT_TRUE(identical(run("difference image=second"), image_from(expected)));
  }
}

TEST_P(OpenCvAnswers, FlipsAndQuarterTurnsMoveWholePixels) {
  expect_same("flip", exact, [](const cv::Mat& in, cv::Mat& out) { cv::flip(in, out, 1); });
  expect_same("flip axis=vertical", exact,
              [](const cv::Mat& in, cv::Mat& out) { cv::flip(in, out, 0); });
  using Turn = std::pair<int, int>;
  for (const Turn& turn :
       {Turn{90, cv::ROTATE_90_CLOCKWISE}, Turn{180, cv::ROTATE_180},
        Turn{270, cv::ROTATE_90_COUNTERCLOCKWISE}, Turn{-90, cv::ROTATE_90_COUNTERCLOCKWISE}}) {
    expect_same(concat("rotate degrees=", turn.first), exact,
                [&](const cv::Mat& in, cv::Mat& out) { cv::rotate(in, out, turn.second); });
  }
}

TEST_P(OpenCvAnswers, LinearRotationIsWarpAffineOnASmoothImage) {
  // warpAffine rounds positions to 1/32 pixel, so the image fades into the black around it too.
  constexpr int fade = 12;
  for (const Format format : {gray8, rgb8}) {
    cv::Mat input;
    cv::copyMakeBorder(smooth_noise({67, 46}, format, 3), input, fade, fade, fade, fade,
                       cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    cv::GaussianBlur(input, input, {}, 4);
    const cv::Point2f centre(static_cast<float>(input.cols - 1) / 2,
                             static_cast<float>(input.rows - 1) / 2);
    for (const double degrees : {17., -112.5}) {
      cv::Mat expected;
      cv::warpAffine(input, expected, cv::getRotationMatrix2D(centre, -degrees, 1), input.size());
      const std::string chain = concat("rotate filter=linear expand=false degrees=", degrees);
      EXPECT_TRUE(within(rounded, backend_->run(chain, image_from(input)), image_from(expected)))
          << chain;
    }
  }
}

ON_ALL_BACKENDS(OpenCvAnswers);

}  // namespace
}  // namespace warplight
