#pragma once

#include <opencv2/imgproc.hpp>

#include "core/ops/border.h"

// Warplight's rows and rules as OpenCV takes them.
namespace warplight {

inline int cv_depth(Depth depth) {
  return depth == Depth::u8 ? CV_8U : depth == Depth::u16 ? CV_16U : CV_32F;
}

inline int cv_border(Border border) {
  constexpr std::array<int, 4> borders = {cv::BORDER_REFLECT_101, cv::BORDER_REPLICATE,
                                          cv::BORDER_REFLECT, cv::BORDER_CONSTANT};
  return borders.at(static_cast<std::size_t>(border));
}

/// Shares the pixels. OpenCV takes the window's edges for the image's.
inline cv::Mat mat_of(const Rows& rows) {
  return {rows.window.height, rows.window.width,
          CV_MAKETYPE(cv_depth(rows.shape.format.depth), rows.channels), rows.data,
          static_cast<std::size_t>(rows.pitch)};
}

/// Where `rect` lies in a matrix that holds `window`.
inline cv::Rect place_in(Rect window, Rect rect) {
  return {rect.x - window.x, rect.y - window.y, rect.width, rect.height};
}

/// A part that remembers its parent. OpenCV's filters read their halo from the parent, and apply
/// the border only at its edge, which a job's input reaches only at the true edge of the image.
inline cv::Mat mat_within(const Rows& rows, Rect rect) {
  return mat_of(rows)(place_in(rows.window, rect));
}

/// The input of a filter whose kernel is `size`. A kernel of even size reaches further up and left
/// than down and right, and OpenCV then reflects from rows and columns that it has not read, so for
/// one of those the border is made beforehand.
inline cv::Mat filter_input(const Rows& rows, Rect rect, Size size, Border border) {
  cv::Mat within = mat_within(rows, rect);
  if (size.width % 2 == 1 && size.height % 2 == 1) return within;
  const Size reach{size.width / 2, size.height / 2};
  cv::Mat bordered;
  cv::copyMakeBorder(within, bordered, reach.height, reach.height, reach.width, reach.width,
                     cv_border(border));
  return bordered(cv::Rect(reach.width, reach.height, rect.width, rect.height));
}

}  // namespace warplight
