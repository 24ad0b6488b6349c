#pragma once

#include "cpu/mat.h"
#include "support/backend_test.h"

// For tests whose expected images come from the plain OpenCV call that a user would write.
namespace warplight {

inline Image image_from(const cv::Mat& mat) {
  const Depth depth = mat.depth() == CV_8U    ? Depth::u8
                      : mat.depth() == CV_16U ? Depth::u16
                                              : Depth::f32;
  Image image(Shape{{mat.cols, mat.rows}, {depth, mat.channels() > 1, mat.channels() == 4}});
  mat.copyTo(mat_of(image.rows()));
  return image;
}

inline cv::Mat in_gray(const cv::Mat& mat) {
  if (mat.channels() == 1) return mat;
  cv::Mat gray;
  cv::cvtColor(mat, gray, cv::COLOR_RGB2GRAY);
  return gray;
}

class OpenCvTest : public BackendTest {
 protected:
  cv::Mat noise(Size size, Format format) {
    const Image image = noise_image({size, format}, random_);
    return mat_of(image.rows()).clone();
  }
  cv::Mat smooth_noise(Size size, Format format, double sigma) {
    cv::Mat mat;
    noise(size, format).convertTo(mat, CV_32F);
    cv::GaussianBlur(mat, mat, {}, sigma);
    cv::normalize(mat, mat, format.from_levels(10), format.from_levels(245), cv::NORM_MINMAX,
                  cv_depth(format.depth));
    return mat;
  }

  /// `call(input, output)` is OpenCV's form of the chain.
  template <class Call>
  void expect_same(const std::string& chain, const Tolerance& tolerance, const Call& call,
                   const std::vector<Format>& formats = {gray8, rgb8},
                   const std::vector<Size>& sizes = {{67, 45}, {131, 97}}) {
    for (const Format format : formats) {
      for (const Size size : sizes) {
        for (const cv::Mat& input : {noise(size, format), smooth_noise(size, format, 2)}) {
          cv::Mat expected;
          call(input, expected);
          EXPECT_TRUE(
              within(tolerance, backend_->run(chain, image_from(input)), image_from(expected)))
              << chain << " on " << to_text(format);
        }
      }
    }
  }
};

}  // namespace warplight
