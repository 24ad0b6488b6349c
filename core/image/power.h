#pragma once

#include <cstring>

#include "core/image/pixel.h"

// Powers that keep the sign of their base, so that negative float samples stay finite.
namespace warplight {

/// The quickest that each processor has. Their last bits differ.
WL_HD float signed_power(float base, float exponent) {
#ifdef __CUDA_ARCH__
  // The hardware's logarithm is within 2^-21, far inside the tolerance, at a tenth of powf's cost.
  return copysignf(exp2f(exponent * __log2f(fabsf(base))), base);
#else
  return copysignf(powf(fabsf(base), exponent), base);
#endif
}

/// The same bits on every processor, within about a millionth of the true power. Colour conversions
/// need that: a pure gamma curve is so steep at black that it would make levels of a last bit. It
/// has no branch and no call, so a loop of it is vectorised. The exponent is above 0.
WL_HD float portable_power(float base, float exponent) {
  constexpr std::int32_t bits_of_half_root_two = 0x3F3504F3;
  constexpr std::int32_t one_octave = 1 << 23;
  constexpr float smallest = 1.2e-38F;
  constexpr float largest = 3.402823e38F;
  const float magnitude = fabsf(base);
  std::int32_t bits = 0;
  memcpy(&bits, &magnitude, sizeof bits);
  const std::int32_t octaves = (bits - bits_of_half_root_two) >> 23;
  bits -= octaves * one_octave;
  float t = 0;
  memcpy(&t, &bits, sizeof t);
  t -= 1;
  // Least-squares fits of log2(1 + t)/t, and of (2^f − 1)/f for f from −1/2 to 1/2.
  float series =
      fmaf(fmaf(fmaf(-0.146203534F, t, 0.234209851F), t, -0.248821806F), t, 0.287075611F);
  series = fmaf(fmaf(fmaf(series, t, -0.360241986F), t, 0.480924039F), t, -0.721352759F);
  series = fmaf(series, t, 1.44269496F);
  const float logarithm =
      clamp_to(exponent * fmaf(series, t, static_cast<float>(octaves)), -126, 127);
  const float whole = (logarithm + 1.5F * rounding_bias) - 1.5F * rounding_bias;
  const float f = logarithm - whole;
  series = fmaf(fmaf(fmaf(0.000154614475F, f, 0.00133908674F), f, 0.00961805667F), f, 0.055503571F);
  series = fmaf(fmaf(fmaf(series, f, 0.240226509F), f, 0.693147188F), f, 1);
  bits = (static_cast<std::int32_t>(whole) + 127) * one_octave;
  float scale = 0;
  memcpy(&scale, &bits, sizeof scale);
  const float power = copysignf(series * scale, base);
  // Zero, infinity and NaN are their own powers.
  const float unless_tiny = magnitude >= smallest ? power : base;
  return magnitude <= largest ? unless_tiny : base;
}

}  // namespace warplight
