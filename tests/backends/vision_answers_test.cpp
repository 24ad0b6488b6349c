// The steps of vision pipelines, each against OpenCV's own call.

#include "support/errors.h"
#include "support/opencv_test.h"

namespace warplight {
namespace {

using cv::Mat;
constexpr Format gray16{Depth::u16, false};
constexpr Format rgb16{Depth::u16};
constexpr Format gray_floats{Depth::f32, false};
constexpr Format rgb_floats{Depth::f32};

class VisionAnswers : public OpenCvTest {
 protected:
  /// `call(first, second, output)`, where the second is every file that the chain names.
  template <class Call>
  void expect_of_two(const std::string& chain, const Tolerance& tolerance,
                     const std::vector<Format>& formats, Call call) {
    for (const Format format : formats) {
      const Mat first = noise({131, 67}, format);
      const Mat second = noise({131, 67}, format);
      Mat expected;
      call(first, second, expected);
      EXPECT_TRUE(within(tolerance,
                         backend_->run(with_file(chain, image_from(second)), image_from(first)),
                         image_from(expected)))
          << chain << " on " << to_text(format);
    }
  }
  void expect_code(const char* name, int code, const Tolerance& tolerance,
                   const std::vector<Format>& formats,
                   const std::vector<Size>& sizes = {{131, 97}}) {
    expect_same(
        concat("convert code=", name), tolerance,
        [=](const Mat& in, Mat& out) { cv::cvtColor(in, out, code); }, formats, sizes);
  }
  std::string refusal(std::string_view chain, Shape shape = {{12, 9}, rgb8}) {
    return error_of([&] { plan_chain(parse_chain(chain), shape); });
  }
};

TEST_P(VisionAnswers, ArithmeticIsOpenCvs) {
  const std::vector integers = {gray8, rgb8, gray16, rgb16};
  const std::vector all = {gray8, rgb8, gray16, rgb16, gray_floats, rgb_floats};
  expect_of_two("divide image=b scale=255", exact, {gray8, rgb8},
                [](auto& a, auto& b, Mat& out) { cv::divide(a, b, out, 255); });
  expect_of_two("divide image=b scale=128", exact, {gray8},
                [](auto& a, auto& b, Mat& out) { cv::divide(a, b, out, 128); });
  expect_of_two("divide image=b", exact, {gray8},
                [](auto& a, auto& b, Mat& out) { cv::divide(a, b, out); });
  expect_of_two("divide image=b scale=100", rounded, {rgb16},
                [](auto& a, auto& b, Mat& out) { cv::divide(a, b, out, 25700); });
  expect_of_two("divide image=b scale=255", rounded, {rgb_floats},
                [](auto& a, auto& b, Mat& out) { cv::divide(a, b, out); });
  expect_of_two("min image=b", exact, all,
                [](const Mat& a, const Mat& b, Mat& out) { out = cv::min(a, b); });
  expect_of_two("max image=b", exact, all,
                [](const Mat& a, const Mat& b, Mat& out) { out = cv::max(a, b); });
  expect_of_two("and image=b", exact, integers, [](auto& a, auto& b, Mat& out) { out = a & b; });
  expect_of_two("or image=b", exact, integers, [](auto& a, auto& b, Mat& out) { out = a | b; });
  expect_of_two("xor image=b", exact, integers, [](auto& a, auto& b, Mat& out) { out = a ^ b; });
  expect_of_two("weighted image=b alpha=0.7 beta=0.4 gamma=-9", rounded, {gray8, rgb8},
                [](auto& a, auto& b, Mat& out) { cv::addWeighted(a, 0.7, b, 0.4, -9, out); });
  expect_of_two("magnitude image=b", rounded, {gray_floats},
                [](auto& a, auto& b, Mat& out) { cv::magnitude(a, b, out); });
  expect_of_two("subtract image=b | abs", exact, {rgb_floats},
                [](auto& a, auto& b, Mat& out) { cv::absdiff(a, b, out); });
  expect_of_two("merge green=b", exact, {gray8, gray16, gray_floats},
                [](auto& a, auto& b, Mat& out) {
                  cv::merge(std::vector{a, b, a}, out);
                });
  expect_of_two("merge red=b blue=b alpha=b", exact, {gray8, gray_floats},
                [](auto& a, auto& b, Mat& out) {
                  cv::merge(std::vector{b, a, b, b}, out);
                });
}

TEST_P(VisionAnswers, ArithmeticHasItsEdgeCases) {
  const Image gray = image_of({{3, 1}, gray8}, {0, 7, 200});
  EXPECT_EQ(result("divide value=0", gray), (std::vector<float>{0, 0, 0}));
  EXPECT_EQ(result("divide value=2", gray), (std::vector<float>{0, 4, 100}));
  EXPECT_EQ(result("and value=6", gray), (std::vector<float>{0, 6, 0}));
  EXPECT_EQ(result("xor value=255", image_of({{2, 1}, gray_floats}, {0, 1})),
            (std::vector<float>{1, 0}));
  EXPECT_EQ(result("normalize low=30", image_of({{2, 1}, gray8}, {77})),
            (std::vector<float>{30, 30}));
  const Image middle = image_of({{1, 1}, gray8}, {3});
  for (const char* chain : {"min image=b fit=center", "and image=b fit=center"})
    EXPECT_EQ(samples_of(backend_->run(with_file(chain, middle), gray)),
              (std::vector<float>{0, 3, 200}));
}

TEST_P(VisionAnswers, RangesAreOpenCvs) {
  expect_same("in-range low='35,80,60' high='185,255,200'", exact,
              [](const Mat& in, Mat& out) {
                cv::inRange(in, cv::Scalar(35, 80, 60), cv::Scalar(185, 255, 200), out);
              },
              {rgb8});
  expect_same("in-range low=100 high=150", exact,
              [](const Mat& in, Mat& out) { cv::inRange(in, 100, 150, out); }, {gray8});
  expect_same("normalize low=20 high=220", rounded,
              [](const Mat& in, Mat& out) { cv::normalize(in, out, 20, 220, cv::NORM_MINMAX); });
  expect_same("normalize", rounded,
              [](const Mat& in, Mat& out) { cv::normalize(in, out, 0, 1, cv::NORM_MINMAX); },
              {gray_floats, rgb_floats});
  expect_same("standardize mean='0.485,0.456,0.406' std='0.229,0.224,0.225'", rounded,
              [](const Mat& in, Mat& out) {
                in.convertTo(out, CV_32F, 1. / 255);
                cv::divide(out - cv::Scalar(0.485, 0.456, 0.406), cv::Scalar(0.229, 0.224, 0.225),
                           out);
              },
              {rgb8});
}

TEST_P(VisionAnswers, HsvAndYCrCbAreExact) {
  Mat all(4096, 4096, CV_8UC3);
  for (int i = 0; i < 1 << 24; ++i)
    all.at<cv::Vec3b>(i) = cv::Vec3i(i & 255, i >> 8 & 255, i >> 16);
  // The host takes a sample of the rows.
  cv::resize(all, all, {4096, GetParam() == BackendKind::cuda ? 4096 : 257}, 0, 0,
             cv::INTER_NEAREST);
  for (const auto& [name, code] : {std::pair("rgb2hsv", cv::COLOR_RGB2HSV),
                                   {"rgb2ycrcb", cv::COLOR_RGB2YCrCb},
                                   {"ycrcb2rgb", cv::COLOR_YCrCb2RGB}}) {
    Mat expected;
    cv::cvtColor(all, expected, code);
    EXPECT_TRUE(identical(backend_->run(concat("convert code=", name), image_from(all)),
                          image_from(expected)))
        << name;
  }
}

TEST_P(VisionAnswers, ConvertIsCvtColor) {
  expect_code("bgr2hsv", cv::COLOR_BGR2HSV, exact, {rgb8});
  expect_code("rgb2bgr", cv::COLOR_RGB2BGR, exact, {rgb8, rgb16, rgb_floats});
  expect_code("bgr2gray", cv::COLOR_BGR2GRAY, exact, {rgb8, rgb16});
  expect_code("gray2rgb", cv::COLOR_GRAY2RGB, exact, {gray8});
  expect_code("rgb2hsv", cv::COLOR_RGB2HSV, rounded, {rgb_floats});
  expect_code("rgb2hls", cv::COLOR_RGB2HLS, rounded, {rgb8, rgb_floats});
  expect_code("hsv2rgb", cv::COLOR_HSV2RGB, rounded, {rgb8, rgb_floats});
  expect_code("hls2bgr", cv::COLOR_HLS2BGR, rounded, {rgb8, rgb_floats});
  expect_code("bgr2ycrcb", cv::COLOR_BGR2YCrCb, rounded, {rgb16, rgb_floats});
  expect_code("ycrcb2rgb", cv::COLOR_YCrCb2RGB, rounded, {rgb16, rgb_floats});
}

// OpenCV's own Lab goes through coarse tables, so the exact values are the textbook's.
TEST_P(VisionAnswers, LabIsCiesInOpenCvsRanges) {
  const std::vector<float> lab =
      result("convert code=rgb2lab", image_of({{3, 1}, rgb_floats}, {1, 0, 0, 1, 1, 1, 0, 0, 1}));
  const std::vector<float> known = {53.24, 80.09, 67.20, 100, 0, 0, 32.30, 79.19, -107.86};
  for (std::size_t i = 0; i < known.size(); ++i) EXPECT_NEAR(lab[i], known[i], 0.02);
  expect_code("rgb2lab", cv::COLOR_RGB2Lab, {.levels = 1, .stray_share = 0.002}, {rgb8});
  const Mat picture = smooth_noise({90, 70}, rgb8, 2);
  Mat stored;
  Mat back;
  cv::cvtColor(picture, stored, cv::COLOR_RGB2Lab);
  cv::cvtColor(stored, back, cv::COLOR_Lab2RGB);
  EXPECT_TRUE(within({.levels = 1, .stray_share = 0.002},
                     backend_->run("convert code=lab2rgb", image_from(stored)), image_from(back)));
}

TEST_P(VisionAnswers, EveryColourSpaceLeadsBack) {
  const Image input = noise_image({{70, 40}, rgb_floats}, random_);
  for (const std::string_view space : {"hsv", "hls", "lab", "ycrcb", "bgr"}) {
    const std::string chain = concat("convert code=rgb2", space, " | convert code=", space, "2rgb");
    // OpenCV's two sets of weights for YCrCb undo each other only so far.
    EXPECT_TRUE(
        within({.deep = space == "ycrcb" ? 1e-3 : 1e-4}, backend_->run(chain, input), input))
        << chain;
  }
}

TEST_P(VisionAnswers, BayerAndNv12AreExact) {
  for (const auto& [name, code] : {std::pair("bayerbg2rgb", cv::COLOR_BayerBG2RGB),
                                   {"bayergb2rgb", cv::COLOR_BayerGB2RGB},
                                   {"bayerrg2bgr", cv::COLOR_BayerRG2BGR},
                                   {"bayergr2bgr", cv::COLOR_BayerGR2BGR},
                                   {"bayerrggb2rgb", cv::COLOR_BayerRGGB2RGB},
                                   {"bayergrbg2bgr", cv::COLOR_BayerGRBG2BGR},
                                   {"bayergbrg2rgb", cv::COLOR_BayerGBRG2RGB},
                                   {"bayerbggr2rgb", cv::COLOR_BayerBGGR2RGB}})
    expect_code(name, code, exact, {gray8, gray16}, {{3, 3}, {131, 97}, {260, 64}});
  for (const auto& [name, code] : {std::pair("yuv2rgb_nv12", cv::COLOR_YUV2RGB_NV12),
                                   {"yuv2bgr_nv12", cv::COLOR_YUV2BGR_NV12},
                                   {"yuv2rgb_nv21", cv::COLOR_YUV2RGB_NV21}})
    expect_code(name, code, exact, {gray8}, {{2, 3}, {134, 99}});
}

TEST_P(VisionAnswers, PadIsCopyMakeBorder) {
  for (const auto& [name, border] : {std::pair("reflect101", cv::BORDER_REFLECT_101),
                                     {"reflect", cv::BORDER_REFLECT},
                                     {"replicate", cv::BORDER_REPLICATE},
                                     {"constant", cv::BORDER_CONSTANT}}) {
    expect_same(concat("pad size=3 left=41 bottom=0 border=", name), exact,
                [rule = border](const Mat& in, Mat& out) {
                  cv::copyMakeBorder(in, out, 3, 0, 41, 3, rule);
                },
                {gray8, rgb8, gray16, rgb_floats}, {{5, 2}, {600, 45}});
  }
  expect_same("pad size=20 fill='255,10,0'", exact,
              [](const Mat& in, Mat& out) {
                cv::copyMakeBorder(in, out, 20, 20, 20, 20, cv::BORDER_CONSTANT, {255, 10, 0});
              },
              {rgb8});
}

TEST_P(VisionAnswers, LetterboxIsResizeAndABorderOf114) {
  expect_same("letterbox width=64 height=65", rounded,
              [](const Mat& in, Mat& out) {
                cv::resize(in, out, {64, 36});
                cv::copyMakeBorder(out.clone(), out, 14, 15, 0, 0, cv::BORDER_CONSTANT,
                                   cv::Scalar::all(114));
              },
              {gray8, rgb8}, {{192, 108}, {32, 18}});
}

TEST_P(VisionAnswers, ADetectorsInputIsOnePassWithTheBitsOfItsSteps) {
  for (const Format format : {rgb8, gray8}) {
    const Image frame = noise_image({{1920, 1080}, format}, random_);
    for (const char* text : {"letterbox width=640 height=640 | standardize mean=0.4 std=0.3",
                             "letterbox width=333 height=91",
                             "resize width=301 height=99 filter=linear | standardize"}) {
      const Plan plan = in_planes(plan_chain(parse_chain(text), frame.shape()));
      EXPECT_EQ(plan.passes.size(), 1U) << text;
      EXPECT_TRUE(
          identical(backend_->run(plan, frame),
                    backend_->run(parse_chain(concat(text, " | split")), frame, Fusion::off)))
          << text;
    }
  }
}

TEST_P(VisionAnswers, SplitStacksThePlanes) {
  expect_same("split", exact,
              [](const Mat& in, Mat& out) {
                std::vector<Mat> planes;
                cv::split(in, planes);
                cv::vconcat(planes, out);
              },
              {rgb8, rgba8, rgb16, rgb_floats});
}

TEST_P(VisionAnswers, AffineIsWarpAffine) {
  const cv::Matx23d matrix(0.83, 0.41, -9.3, -0.37, 1.12, 21.7);
  for (const auto& [name, border] : {std::pair("constant", cv::BORDER_CONSTANT),
                                     {"replicate", cv::BORDER_REPLICATE},
                                     {"reflect101", cv::BORDER_REFLECT_101}}) {
    for (const auto& [filter, rule] : {std::pair("nearest", cv::INTER_NEAREST),
                                       {"linear", cv::INTER_LINEAR},
                                       {"cubic", cv::INTER_CUBIC}}) {
      const auto call = [&, outside = border, flags = rule](const Mat& in, Mat& out) {
        cv::warpAffine(in, out, matrix, {150, 120}, flags, outside);
      };
      const std::string chain = concat(
          "affine matrix='0.83,0.41,-9.3; -0.37,1.12,21.7' width=150 height=120 border=", name,
          " filter=", filter);
      expect_same(chain, rule == cv::INTER_CUBIC ? rounded : exact, call);
      expect_same(chain, rounded, call, {gray16, rgb_floats});
    }
  }
  expect_same("affine matrix='0.83,0.41,-9.3; -0.37,1.12,21.7' inverse=true fill=200", exact,
              [&](const Mat& in, Mat& out) {
                cv::warpAffine(in, out, matrix, in.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                               cv::BORDER_CONSTANT, cv::Scalar::all(200));
              });
}

TEST_P(VisionAnswers, PerspectiveIsWarpPerspective) {
  expect_same("perspective matrix='1.1,0.23,-7; -0.13,0.93,11; 0.0021,-0.0013,1'", exact,
              [](const Mat& in, Mat& out) {
                cv::warpPerspective(in, out,
                                    cv::Matx33d(1.1, 0.23, -7, -0.13, 0.93, 11, 0.0021, -0.0013, 1),
                                    in.size());
              });
  expect_same("perspective corners='0,20; 61,3; 70,43; 9,38' width=90 height=50", exact,
              [](const Mat& in, Mat& out) {
                const std::vector<cv::Point2f> from = {{0, 20}, {61, 3}, {70, 43}, {9, 38}};
                const std::vector<cv::Point2f> to = {{0, 0}, {89, 0}, {89, 49}, {0, 49}};
                cv::warpPerspective(in, out, cv::getPerspectiveTransform(from, to), {90, 50});
              });
  expect_same("perspective corners='5,4; 44,4; 44,33; 5,33'", exact,
              [](const Mat& in, Mat& out) { out = in(cv::Rect(5, 4, 40, 30)); });
}

TEST_P(VisionAnswers, RemapAndUndistortAreRemap) {
  constexpr Size size{131, 97};
  Mat across(size.height, size.width, CV_32F);
  Mat down = across.clone();
  // OpenCV's documented model of a lens, whose own call is in a module that Warplight does not
  // link.
  for_each_pixel(Rect::of(size), [&](int column, int row) {
    const double x = (column - 60) / 90.;
    const double y = (row - 50) / 88.;
    const double r2 = x * x + y * y;
    const double radial = (1 - 0.3 * r2 + 0.1 * r2 * r2 - 0.02 * r2 * r2 * r2) / (1 + 0.05 * r2);
    const auto in_32nds = [](double place) {
      return static_cast<float>(std::rint(32 * place) / 32);
    };
    across.at<float>(row, column) =
        in_32nds(110 * (x * radial + 2 * 0.004 * x * y - 0.003 * (r2 + 2 * x * x)) + 66);
    down.at<float>(row, column) =
        in_32nds(108 * (y * radial + 0.004 * (r2 + 2 * y * y) - 2 * 0.003 * x * y) + 47);
  });
  const auto call = [&](const Mat& in, Mat& out) {
    cv::remap(in, out, across, down, cv::INTER_LINEAR);
  };
  expect_same(
      "undistort camera='110,0,66; 0,108,47; 0,0,1' new-camera='90,0,60; 0,88,50; 0,0,1' "
      "coefficients='-0.3,0.1,0.004,-0.003,-0.02,0.05,0,0'",
      exact, call, {gray8, rgb8}, {size});
  Chain chain = with_file("remap x=x y=y", image_from(across));
  chain[0].set("y", with_file("remap y=y", image_from(down))[0].value("y"));
  const Mat input = noise({100, 120}, rgb8);
  Mat expected;
  call(input, expected);
  EXPECT_TRUE(identical(backend_->run(chain, image_from(input)), image_from(expected)));
}

TEST_P(VisionAnswers, ABadShapeIsNamed) {
  for (const char* chain :
       {"affine matrix='1,2,3; 2,4,5'", "affine matrix='0.1,0.3,0; 0.2,0.6,1' inverse=true",
        "perspective matrix='1,2,3; 4,5,6; 7,8,9'", "perspective corners='0,0; 5,5; 9,9; 0,9'",
        "undistort camera='0,0,5; 0,9,5; 0,0,1'"})
    EXPECT_TRUE(mentions(refusal(chain), {"step 1", "singular"})) << chain;
  EXPECT_TRUE(mentions(refusal("perspective corners='0,0; 9,0; 0,9; 9,9'"),
                       {"cross", "top left, top right"}));
  EXPECT_TRUE(mentions(refusal("undistort camera='9,0,0; 0,9,0; 5,5,1'"), {"no camera matrix"}));
  EXPECT_TRUE(mentions(refusal("remap x=@source y=@source"), {"RGB 8-bit", "float"}));
  EXPECT_TRUE(mentions(refusal("convert code=bayerbg2rgb"), {"one channel"}));
  EXPECT_TRUE(
      mentions(refusal("convert code=yuv2rgb_nv12", {{12, 8}, gray8}), {"1920×1620", "12×8"}));
  EXPECT_TRUE(mentions(refusal("in-range low='1, 2'"), {"2 numbers"}));
  EXPECT_TRUE(mentions(refusal("standardize std=0"), {"zero"}));
  EXPECT_TRUE(mentions(refusal("erode element='0,0,0'"), {"all 0"}));
}

TEST_P(VisionAnswers, BlurTakesGaussianBlursSizes) {
  const auto expect_blur = [&](const std::string& chain, cv::Size size, double across,
                               double down) {
    // On 8 bits OpenCV rounds its taps, so the truth is its result on floats.
    expect_same(chain, {.levels = tolerance_of(parse_chain(chain)[0]).levels, .deep = 1e-4},
                [=](const Mat& in, Mat& out) {
                  in.convertTo(out, CV_32F);
                  cv::GaussianBlur(out, out, size, across, down);
                  out.convertTo(out, in.depth());
                },
                {gray8, rgb8, rgb_floats});
  };
  for (const int size : {3, 5, 7, 9, 11, 21})
    expect_blur(concat("blur size=", size), {size, size}, 0, 0);
  expect_blur("blur size=5 sigma=3", {5, 5}, 3, 0);
  expect_blur("blur size=7 sigma=0", {7, 7}, 0, 0);
  expect_blur("blur width=15 height=3", {15, 3}, 0, 0);
  expect_blur("blur width=91", {91, 1}, 0, 0);
  expect_blur("blur height=9", {1, 9}, 0, 0);
  expect_blur("blur sigma=1 sigma-y=4", {7, 25}, 1, 4);
  expect_blur("blur sigma=1 sigma-y=2 size=7", {7, 7}, 1, 2);
  expect_blur("blur", {13, 13}, 2, 2);
}

TEST_P(VisionAnswers, WindowsHaveTwoSides) {
  for (const cv::Size size :
       {cv::Size(25, 1), {1, 25}, {7, 3}, {4, 9}, {90, 5}, {3, 71}, {141, 2}}) {
    const std::string sides = concat(" width=", size.width, " height=", size.height);
    expect_same("box border=replicate" + sides, rounded,
                [=](const Mat& in, Mat& out) {
                  cv::blur(in, out, size, {-1, -1}, cv::BORDER_REPLICATE);
                },
                {gray8, rgb8, rgb16, gray_floats});
    for (const auto& [name, shape] : {std::pair("rect", cv::MORPH_RECT),
                                      {"ellipse", cv::MORPH_ELLIPSE},
                                      {"cross", cv::MORPH_CROSS}}) {
      const Mat element = cv::getStructuringElement(shape, size);
      expect_same(concat("erode shape=", name, sides), exact,
                  [&](const Mat& in, Mat& out) { cv::erode(in, out, element); },
                  {gray8, rgb8, gray_floats}, {{131, 97}});
    }
  }
}

TEST_P(VisionAnswers, AnyElementIsMorphologyEx) {
  const Mat element = (cv::Mat_<std::uint8_t>(3, 4) << 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1);
  for (const auto& [name, kind] : {std::pair("dilate", cv::MORPH_DILATE),
                                   {"erode", cv::MORPH_ERODE},
                                   {"open", cv::MORPH_OPEN},
                                   {"close", cv::MORPH_CLOSE},
                                   {"tophat", cv::MORPH_TOPHAT},
                                   {"blackhat", cv::MORPH_BLACKHAT},
                                   {"gradient", cv::MORPH_GRADIENT}}) {
    const auto with = [operation = kind](const Mat& shape) {
      return [=](const Mat& in, Mat& out) {
        cv::morphologyEx(in, out, operation, shape, {-1, -1}, 2);
      };
    };
    expect_same(concat(name, " element='1,0,0,1; 0,1,0,0; 1,1,0,1' iterations=2"), exact,
                with(element), {gray8, rgb8, gray16, rgb_floats});
    expect_same(concat(name, " size=5 iterations=2"), exact,
                with(cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5})));
  }
}

TEST_P(VisionAnswers, ScharrIsScharr) {
  expect_same("scharr output=x", exact,
              [](const Mat& in, Mat& out) { cv::Scharr(in, out, -1, 1, 0); }, {gray8, gray16});
  expect_same("scharr output=y", rounded,
              [](const Mat& in, Mat& out) { cv::Scharr(in, out, -1, 0, 1); }, {gray_floats});
}

TEST_P(VisionAnswers, EveryThresholdTypeIsOpenCvs) {
  const std::array types = {"binary", "binary-inv", "trunc", "tozero", "tozero-inv"};
  for (int type = 0; type < std::ssize(types); ++type) {
    const std::string values = concat(" max=200 type=", types.at(type));
    const auto by = [](int flags) {
      return [=](const Mat& in, Mat& out) { cv::threshold(in, out, 99.5, 200, flags); };
    };
    expect_same("threshold level=99.5" + values, exact, by(type));
    expect_same("otsu" + values, exact, by(type | cv::THRESH_OTSU), {gray8});
    expect_same("triangle" + values, exact, by(type | cv::THRESH_TRIANGLE), {gray8},
                {{67, 45}, {131, 97}, {9, 7}, {40, 3}});
  }
  expect_same("adaptive-threshold size=9 offset=2.5 invert=true", exact,
              [](const Mat& in, Mat& out) {
                cv::adaptiveThreshold(in, out, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                                      cv::THRESH_BINARY_INV, 9, 2.5);
              },
              {gray8});
}

TEST_P(VisionAnswers, DistanceIsTheExactDistanceTransform) {
  for (const auto& [name, metric] :
       {std::pair("l2", cv::DIST_L2), {"l1", cv::DIST_L1}, {"c", cv::DIST_C}}) {
    for (const Size size : {Size{1, 1}, {1, 70}, {333, 1}, {700, 530}}) {
      for (const int spots : {1, 3, 40, 5000}) {
        Mat input(size.height, size.width, CV_8U, cv::Scalar(9));
        for (int i = 0; i < spots; ++i)
          input.at<std::uint8_t>(static_cast<int>(random_() % size.area())) = 0;
        if (spots == 3) cv::line(input, {0, size.height / 3}, {size.width, 0}, 0);
        Mat expected;
        cv::distanceTransform(input, expected, metric,
                              metric == cv::DIST_L2 ? cv::DIST_MASK_PRECISE : cv::DIST_MASK_3);
        EXPECT_TRUE(within({.deep = 1e-6},
                           backend_->run(concat("distance metric=", name), image_from(input)),
                           image_from(expected)))
            << name << ", " << spots << " in " << to_text(size);
      }
    }
  }
  EXPECT_EQ(result("distance", image_of({{2, 1}, rgb8}, {5, 5, 5})),
            std::vector(2, std::numeric_limits<float>::infinity()));
  const Image line = image_of({{50'000, 2}, gray8}, {1});
  *line.rows().at<std::uint8_t>(0, 0) = 0;
  EXPECT_EQ(result("distance", line).at(49'999), 49'999);
}

ON_ALL_BACKENDS(VisionAnswers);

}  // namespace
}  // namespace warplight
