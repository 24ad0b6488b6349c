#pragma once

// One instruction each, within 2 units in the last place. The library's forms add several more to
// cover subnormal numbers.
namespace warplight {

__device__ __forceinline__ float reciprocal(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

__device__ __forceinline__ float power_of_two(float exponent) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(exponent));
  return exponent;
}

}  // namespace warplight
