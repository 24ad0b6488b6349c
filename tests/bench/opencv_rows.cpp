#include "bench/opencv_rows.h"

#include "bench/checks.h"
#include "core/chain/chain_text.h"
#include "core/ops/smoothing.h"
#include "cpu/mat.h"
#include "support/images.h"

namespace warplight {
namespace {

using RowList = std::vector<OpenCvRow>;

constexpr Format gray16{Depth::u16, false};
constexpr Format rgb16{Depth::u16};
constexpr Format gray_float{Depth::f32, false};
constexpr Format rgb_float{Depth::f32};

double full_of(const cv::Mat& image) {
  return image.depth() == CV_8U ? 255 : image.depth() == CV_16U ? 65535 : 1;
}

/// cv::LUT's table for per-sample steps, made ahead.
cv::Mat table_for(const std::string& chain, Format format = gray8) {
  Work ramp{parse_chain(chain), {}, Image({{256, 1}, format}), {}};
  ramp.plan = plan_chain(ramp.chain, ramp.input.shape());
  for (int x = 0; x < 256; ++x) {
    store_pixel(ramp.input.rows(), x, 0, Pixel{.a = 255}.with_gray(static_cast<float>(x)));
  }
  return mat_of(reference_result(ramp).rows()).clone();
}

OpenCvRow look_up(const std::string& chain, const std::vector<Format>& formats,
                  Format table = gray8) {
  return {chain, formats,
          [table = table_for(chain, table)](Mats& m) { cv::LUT(m.in, table, m.out); }};
}

cv::Matx33f saturation_matrix(float amount) {
  return cv::Matx33f::eye() * amount +
         cv::Matx31f::all(1 - amount) * cv::Matx13f(0.299F, 0.587F, 0.114F);
}

constexpr const char* mixing_step =
    "color-matrix matrix=\"0.9,0.2,-0.1,4; 0.1,0.8,0.15,-6; -0.05,0.25,0.7,10\"";

void mix_channels(const cv::Mat& in, cv::Mat& out) {
  cv::transform(in, out,
                cv::Matx34f(0.9F, 0.2F, -0.1F, 4, 0.1F, 0.8F, 0.15F, -6, -0.05F, 0.25F, 0.7F, 10));
}

RowList per_sample_rows() {
  return {
      {"invert", {gray8, rgb8, rgb16}, [](Mats& m) { cv::bitwise_not(m.in, m.out); }},
      {"invert", {rgba8}, [](Mats& m) { cv::bitwise_xor(m.in, cv::Scalar(255, 255, 255), m.out); }},
      {"invert", {rgb_float}, [](Mats& m) { m.in.convertTo(m.out, -1, -1, 1); }},
      {"threshold",
       {gray8, rgb8, rgba8, gray16, gray_float},
       [](Mats& m) {
         cv::threshold(m.in, m.out, full_of(m.in) * 128 / 255, full_of(m.in), cv::THRESH_BINARY);
       }},
      {"brightness-contrast contrast=1.2",
       {gray8, rgb8, rgb16, rgb_float},
       [](Mats& m) { m.in.convertTo(m.out, -1, 1.2, -0.1 * full_of(m.in)); }},
      {"add value=20", {gray8, rgb8}, [](Mats& m) { cv::add(m.in, cv::Scalar::all(20), m.out); }},
      look_up("gamma value=2.2", {gray8, rgb8, rgba8}),
      {"gamma value=2.2", {gray_float}, [](Mats& m) { cv::pow(m.in, 1 / 2.2, m.out); }},
      look_up("white-balance temperature=20", {rgb8}, rgb8),
      {"depth to=16", {gray8, rgb8}, [](Mats& m) { m.in.convertTo(m.out, CV_16U, 257); }},
      {"depth to=float",
       {rgb8},
       [](Mats& m) { m.in.convertTo(m.out, CV_32F, 1. / 255); },
       keeps_up,
       rounded},
      {"depth to=8",
       {rgb16, rgb_float},
       [](Mats& m) { m.in.convertTo(m.out, CV_8U, 255 / full_of(m.in)); },
       keeps_up,
       rounded}};
}

RowList per_pixel_rows() {
  return {{"gray", {rgb8, rgb16}, [](Mats& m) { cv::cvtColor(m.in, m.out, cv::COLOR_RGB2GRAY); }},
          {"gray",
           {rgb_float},
           [](Mats& m) { cv::cvtColor(m.in, m.out, cv::COLOR_RGB2GRAY); },
           keeps_up,
           rounded},
          {"channel pick=green", {rgb8}, [](Mats& m) { cv::extractChannel(m.in, m.out, 1); }},
          {"saturation amount=1.3",
           {rgb8, rgb16, rgb_float},
           [](Mats& m) { cv::transform(m.in, m.out, saturation_matrix(1.3F)); }},
          {.chain = mixing_step,
           .formats = {rgb8},
           .calls = [](Mats& m) { mix_channels(m.in, m.out); },
           .label = "`color-matrix`"},
          {"add image=noise",
           {gray8, rgb8, rgba8, rgb16, rgb_float},
           [](Mats& m) { cv::add(m.in, m.second, m.out); }},
          {"subtract image=noise", {rgb8}, [](Mats& m) { cv::subtract(m.in, m.second, m.out); }},
          {"difference image=noise",
           {gray8, rgb8},
           [](Mats& m) { cv::absdiff(m.in, m.second, m.out); }},
          {"multiply image=noise",
           {gray8, rgb8},
           [](Mats& m) { cv::multiply(m.in, m.second, m.out, 1. / 255); }},
          {"blend image=noise opacity=0.3", {gray8, rgb8, rgba8, rgb_float}, [](Mats& m) {
             cv::addWeighted(m.in, 0.7, m.second, 0.3, 0, m.out);
           }}};
}

void gaussian(const cv::Mat& from, cv::Mat& to, double sigma) {
  const int taps = Smoothing::Bell::of_sigma(sigma).count;
  cv::GaussianBlur(from, to, {taps, taps}, sigma);
}

OpenCvRow blur(double sigma, const std::vector<Format>& formats) {
  return {concat("blur sigma=", sigma), formats, [=](Mats& m) { gaussian(m.in, m.out, sigma); }};
}

OpenCvRow box(int size, const std::vector<Format>& formats) {
  return {concat("box size=", size), formats, [=](Mats& m) {
            cv::blur(m.in, m.out, {size, size});
          }};
}

OpenCvRow convolve(int side, const std::vector<Format>& formats) {
  const cv::Mat kernel = cv::Mat_<float>(cv::Mat(uneven_weights({side, side}))).reshape(1, side);
  return {.chain = uneven_convolution({side, side}),
          .formats = formats,
          .calls = [=](Mats& m) { cv::filter2D(m.in, m.out, -1, kernel); },
          .label = concat("`convolve` ", side, "×", side)};
}

/// For a row on which `cpu` avoids OpenCV's call, whose error is up to `levels`.
OpenCvRow avoided(OpenCvRow row, double levels) {
  row.goal.reset();
  row.tolerance = {.levels = levels, .deep = levels / 255};
  return row;
}

RowList linear_rows() {
  return {
      blur(1, {gray8, rgb8, rgba8}),
      blur(3, {gray8, rgb8, rgba8, gray16, rgb_float}),
      avoided(blur(10, {gray8, rgb8}), 8),
      avoided({"sharpen sigma=2",
               {gray8, rgb8, rgba8},
               [](Mats& m) {
                 gaussian(m.in, m.between[0], 2);
                 cv::addWeighted(m.in, 2, m.between[0], -1, 0, m.out);
               }},
              8),
      box(3, {gray8, rgb8, rgba8}),
      box(31, {gray8, rgb8, rgba8, gray16, gray_float}),
      box(301, {gray8}),
      convolve(3, {gray8, rgb8, rgba8, gray_float}),
      convolve(7, {gray8, rgb8}),
      convolve(15, {gray8}),
      {"sobel output=x", {gray8, gray_float}, [](Mats& m) { cv::Sobel(m.in, m.out, -1, 1, 0); }},
      {"sobel",
       {gray8},
       [](Mats& m) {
         cv::Sobel(m.in, m.between[0], CV_32F, 1, 0);
         cv::Sobel(m.in, m.between[1], CV_32F, 0, 1);
         cv::magnitude(m.between[0], m.between[1], m.between[0]);
         m.between[0].convertTo(m.out, CV_8U);
       }},
      {"laplacian", {gray8}, [](Mats& m) {
         cv::Laplacian(m.in, m.between[0], CV_16S);
         cv::convertScaleAbs(m.between[0], m.out);
       }}};
}

OpenCvRow median(int size, const std::vector<Format>& formats) {
  return {concat("median size=", size), formats,
          [=](Mats& m) { cv::medianBlur(m.in, m.out, size); }};
}

OpenCvRow morphology(const std::string& step, int size, int operation, int shape,
                     const std::vector<Format>& formats) {
  const cv::Mat element = cv::getStructuringElement(shape, {size, size});
  return {.chain = concat(step, " size=", size),
          .formats = formats,
          .calls = [=](Mats& m) { cv::morphologyEx(m.in, m.out, operation, element); },
          .noise = Noise::tailed};
}

OpenCvRow adaptive(const std::string& name, int method) {
  return {"adaptive-threshold method=" + name, {gray8}, [=](Mats& m) {
            cv::adaptiveThreshold(m.in, m.out, 255, method, cv::THRESH_BINARY, 11, 2);
          }};
}

RowList nonlinear_rows() {
  return {
      median(3, {gray8, rgb8, rgba8, gray16}),
      median(5, {gray8, gray_float}),
      median(15, {gray8}),
      // On uniform noise OpenCV's call spends most of its time on subnormal weights.
      {.chain = "bilateral",
       .formats = {gray8, rgb8},
       .calls = [](Mats& m) { cv::bilateralFilter(m.in, m.out, 9, 25, 3); },
       .noise = Noise::tailed},
      morphology("dilate shape=rect", 3, cv::MORPH_DILATE, cv::MORPH_RECT, {gray8, rgb8}),
      morphology("dilate", 7, cv::MORPH_DILATE, cv::MORPH_ELLIPSE, {gray8, rgb8, rgba8, gray16}),
      morphology("dilate", 31, cv::MORPH_DILATE, cv::MORPH_ELLIPSE, {gray8}),
      morphology("dilate shape=rect", 31, cv::MORPH_DILATE, cv::MORPH_RECT, {gray8}),
      morphology("close", 5, cv::MORPH_CLOSE, cv::MORPH_ELLIPSE, {gray8}),
      adaptive("mean", cv::ADAPTIVE_THRESH_MEAN_C),
      adaptive("gaussian", cv::ADAPTIVE_THRESH_GAUSSIAN_C),
      {"otsu", {gray8}, [](Mats& m) { cv::threshold(m.in, m.out, 0, 255, cv::THRESH_OTSU); }},
      {.chain = "equalize",
       .formats = {gray8},
       .calls = [](Mats& m) { cv::equalizeHist(m.in, m.out); },
       .noise = Noise::tailed},
      {.chain = "clahe",
       .formats = {gray8},
       .calls = [clahe = cv::createCLAHE(2)](Mats& m) { clahe->apply(m.in, m.out); },
       .noise = Noise::tailed},
      {.chain = "canny",
       .formats = {gray8},
       .calls = [](Mats& m) { cv::Canny(m.in, m.out, 50, 150); },
       .noise = Noise::tailed}};
}

OpenCvRow resize(const std::string& filter, int rule, double scale,
                 const std::vector<Format>& formats) {
  return {concat("resize scale=", scale, " filter=", filter), formats,
          [=](Mats& m) { cv::resize(m.in, m.out, {}, scale, scale, rule); }};
}

/// OpenCV's warps round positions to 1/32 of a pixel, which is several levels on noise.
OpenCvRow free_rotation(const std::string& filter, int rule) {
  const auto calls = [=](Mats& m) {
    const cv::Point2d centre((m.in.cols - 1) / 2., (m.in.rows - 1) / 2.);
    cv::warpAffine(m.in, m.out, cv::getRotationMatrix2D(centre, -10, 1), m.in.size(), rule);
  };
  return avoided({"rotate degrees=10 expand=false filter=" + filter, {gray8, rgb8}, calls}, 12);
}

RowList geometry_rows() {
  return {resize("nearest", cv::INTER_NEAREST, 0.32, {rgb8}),
          resize("linear", cv::INTER_LINEAR, 0.32, {gray8, rgb8, rgba8, rgb_float}),
          resize("area", cv::INTER_AREA, 0.32, {gray8, rgb8, rgba8, rgb16}),
          resize("area", cv::INTER_AREA, 0.5, {rgb8, rgba8}),
          resize("cubic", cv::INTER_CUBIC, 1.25, {rgb8, rgba8}),
          resize("lanczos", cv::INTER_LANCZOS4, 0.5, {rgb8}),
          {"flip", {gray8, rgb8, rgba8}, [](Mats& m) { cv::flip(m.in, m.out, 1); }},
          {"flip axis=vertical", {rgb8}, [](Mats& m) { cv::flip(m.in, m.out, 0); }},
          {"crop x=100 y=100 width=5000 height=3000",
           {rgb8},
           [](Mats& m) {
             m.in({100, 100, 5000, 3000}).copyTo(m.out);
           }},
          {"rotate degrees=90",
           {gray8, rgb8},
           [](Mats& m) { cv::rotate(m.in, m.out, cv::ROTATE_90_CLOCKWISE); }},
          {"rotate degrees=180", {rgb8}, [](Mats& m) { cv::rotate(m.in, m.out, cv::ROTATE_180); }},
          free_rotation("linear", cv::INTER_LINEAR),
          free_rotation("cubic", cv::INTER_CUBIC)};
}

RowList chain_rows() {
  // None is photographic, so each rounds to 8 bits as OpenCV's calls do.
  const auto five_steps = [levels = table_for("levels white=220"),
                           gamma = table_for("gamma value=0.8")](Mats& m) {
    cv::LUT(m.in, levels, m.out);
    mix_channels(m.out, m.between[0]);
    cv::LUT(m.between[0], gamma, m.between[0]);
    mix_channels(m.between[0], m.out);
    m.out.convertTo(m.out, -1, 1.1, -12.75);
  };
  const auto inspection = [element =
                               cv::getStructuringElement(cv::MORPH_ELLIPSE, {7, 7})](Mats& m) {
    cv::cvtColor(m.in, m.between[0], cv::COLOR_RGB2GRAY);
    cv::threshold(m.between[0], m.between[0], 128, 255, cv::THRESH_BINARY);
    cv::dilate(m.between[0], m.between[1], element);
    cv::resize(m.between[1], m.out, {640, 480}, 0, 0, cv::INTER_LINEAR);
  };
  const auto soft_mask = [](Mats& m) {
    cv::absdiff(m.in, m.second, m.between[0]);
    cv::cvtColor(m.between[0], m.between[1], cv::COLOR_RGB2GRAY);
    cv::threshold(m.between[1], m.between[1], 80, 255, cv::THRESH_BINARY);
    gaussian(m.between[1], m.out, 1);
  };
  return {{.chain = concat("levels white=220 | ", mixing_step, " | gamma value=0.8 | ", mixing_step,
                           " | brightness-contrast contrast=1.1"),
           .formats = {rgb8},
           .calls = five_steps,
           .goal = 2,
           .label = "Five per-pixel steps"},
          {.chain = "inspection", .formats = {rgb8}, .calls = inspection, .noise = Noise::specks},
          {"difference image=noise | gray | threshold level=80 | blur sigma=1", {rgb8}, soft_mask}};
}

}  // namespace

std::vector<OpenCvRow> opencv_rows() {
  RowList all;
  for (const RowList& rows : {per_sample_rows(), per_pixel_rows(), linear_rows(), nonlinear_rows(),
                              geometry_rows(), chain_rows()}) {
    all.insert(all.end(), rows.begin(), rows.end());
  }
  return all;
}

}  // namespace warplight
