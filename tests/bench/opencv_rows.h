#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <optional>

#include "bench/work.h"
#include "core/chain/tolerance.h"

// Chains, and the plain OpenCV calls that a user would write for each.
namespace warplight {

/// These last from run to run, so only the first, which is not timed, allocates.
struct Mats {
  cv::Mat in;
  cv::Mat second;
  cv::Mat out;
  std::array<cv::Mat, 2> between = {};
};

using OpenCvCalls = std::function<void(Mats&)>;

constexpr double keeps_up = 0.95;

struct OpenCvRow {
  std::string chain;
  std::vector<Format> formats;
  OpenCvCalls calls;
  /// How many times as fast `cpu` should be. None where it avoids these calls for their error.
  std::optional<double> goal = keeps_up;
  /// For OpenCV's result, where it lies further from `reference` than `cpu` may.
  std::optional<Tolerance> tolerance = {};
  Noise noise = Noise::uniform;
  std::string label = {};  ///< In place of a long chain.
};

std::vector<OpenCvRow> opencv_rows();

}  // namespace warplight
