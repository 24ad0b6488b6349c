#pragma once

#include "core/ops/arithmetic.h"

namespace warplight {

/// `Rule` gives `bits(a, b)`.
template <class Rule>
struct BitwiseRule : PlainRule {  // NOLINT(*-crtp-constructor-accessibility): rules are aggregates.
  static constexpr std::string_view meaning =
      "OpenCV's bitwise operation on each colour sample. Float samples are first rounded to 16 "
      "bits, so that white is all ones at every depth.";

  /// The factor that makes a sample whole, the largest whole sample, and the factor back.
  static std::array<float, 3> terms(const Step& /*step*/, Format format) {
    const float top = full_scale(std::min(format.depth, Depth::u16));
    return {top / format.full(), top, format.full() / top};
  }
  static WL_HD float combine(float a, float b, const Terms& terms) {
    const auto whole = [&](float sample) {
      return static_cast<int>(round_sample(sample * terms.own[0], terms.own[1]));
    };
    return static_cast<float>(Rule::bits(whole(a), whole(b))) * terms.own[2];
  }
};

struct BothBits : BitwiseRule<BothBits> {
  static constexpr std::string_view name = "and";
  static constexpr std::string_view help = "Keeps the bits that both images have, as a mask does";
  static constexpr std::string_view starter = "value=255";
  static constexpr bool ignores_white = true;
  static WL_HD int bits(int a, int b) { return a & b; }
};

struct EitherBit : BitwiseRule<EitherBit> {
  static constexpr std::string_view name = "or";
  static constexpr std::string_view help = "Keeps the bits that either image has";
  static constexpr std::string_view starter = "value=0";
  static WL_HD int bits(int a, int b) { return a | b; }
};

struct UnlikeBits : BitwiseRule<UnlikeBits> {
  static constexpr std::string_view name = "xor";
  static constexpr std::string_view help = "Keeps the bits that just one of two images has";
  static constexpr std::string_view starter = "value=0";
  static WL_HD int bits(int a, int b) { return a ^ b; }
};

using And = Arithmetic<BothBits>;
using Or = Arithmetic<EitherBit>;
using Xor = Arithmetic<UnlikeBits>;

}  // namespace warplight
