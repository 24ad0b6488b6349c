#include <span>

#include "cpu/alpha.h"
#include "cpu/mat.h"
#include "cpu/routines.h"
#include "cpu/vectorised.h"

namespace warplight {
namespace {

/// Returns whether all are normal or zero. OpenCV's logarithm knows no other floats.
WL_VECTORISED bool take_magnitudes(std::span<const float> values, float* __restrict magnitudes) {
  int others = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    magnitudes[i] = std::abs(values[i]);
    others += magnitudes[i] <= std::numeric_limits<float>::max() ? 0 : 1;
    others += magnitudes[i] < std::numeric_limits<float>::min() ? 1 : 0;
    others -= magnitudes[i] == 0 ? 1 : 0;
  }
  return others == 0;
}

WL_VECTORISED void take_signs(std::span<const float> values, float* __restrict magnitudes) {
  for (std::size_t i = 0; i < values.size(); ++i)
    magnitudes[i] = std::copysign(magnitudes[i], values[i]);
}

/// Its last bits are not powf's, so no other routine may run a float gamma.
Routine float_gamma_routine(const Gamma& gamma, const Instruction& instruction) {
  return [gamma, any = planar_routine({instruction})](const Rows& from, const Rows& to,
                                                      const Places& places) {
    const std::span in(reinterpret_cast<const float*>(from.data), from.row_bytes() / sizeof(float));
    auto* out = reinterpret_cast<float*>(to.data);
    if (!take_magnitudes(in, out)) return any(from, to, places);
    cv::pow(mat_of(to), gamma.exponent, mat_of(to));
    take_signs(in, out);
    restore_alpha(from, to);
  };
}

}  // namespace

Routine opencv_routine(const Instruction& instruction, const Shape& input) {
  const bool floats = input.format.depth == Depth::f32;
  if (const auto* gamma = std::get_if<Gamma>(&instruction.op); gamma != nullptr && floats) {
    return float_gamma_routine(*gamma, instruction);
  }
  if (const auto* channel = std::get_if<Channel>(&instruction.op);
      channel != nullptr && input.format.channels() == 3 && channel->pick < 3) {
    return [pick = channel->pick](const Rows& from, const Rows& to, const Places& /*places*/) {
      cv::extractChannel(mat_of(from), mat_of(to), pick);
    };
  }
  if (std::holds_alternative<Gray>(instruction.op) && !floats && !input.format.alpha) {
    return [](const Rows& from, const Rows& to, const Places& /*places*/) {
      cv::cvtColor(mat_of(from), mat_of(to), cv::COLOR_RGB2GRAY);
    };
  }
  if (input.format.channels() != 3) return {};
  const bool swaps = std::holds_alternative<SwapRedAndBlue>(instruction.op);
  if (swaps || std::holds_alternative<BytesToHsv>(instruction.op)) {
    return [swaps](const Rows& from, const Rows& to, const Places& /*places*/) {
      cv::cvtColor(mat_of(from), mat_of(to), swaps ? cv::COLOR_RGB2BGR : cv::COLOR_RGB2HSV);
    };
  }
  return {};
}

}  // namespace warplight
