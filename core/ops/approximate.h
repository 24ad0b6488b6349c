#pragma once

#include <cmath>

#include "core/host_device.h"

// On a GPU each is one instruction, within 2 units in the last place, and takes subnormal numbers
// for 0. The exact forms cost it ten times as much. A CPU computes them exactly.
namespace warplight {

WL_HD float reciprocal(float value) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / value;
#endif
}

WL_HD float square_root(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return sqrtf(value);
#endif
}

WL_HD float power_of_two(float exponent) {
#ifdef __CUDA_ARCH__
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(exponent));
  return exponent;
#else
  return exp2f(exponent);
#endif
}

}  // namespace warplight
