// What the blurs share: the 13 taps of "blur sigma=2", and its rule at the border.
#pragma once

#define RADIUS 6

__constant__ float taps[2 * RADIUS + 1] = {
    0.00221820f, 0.00877313f, 0.02702316f, 0.06482519f, 0.12110939f, 0.17621312f, 0.19967563f,
    0.17621312f, 0.12110939f, 0.06482519f, 0.02702316f, 0.00877313f, 0.00221820f};

// Mirrors a place about the edge, without repeating the edge's pixel.
__device__ inline int reflect(int at, int length) {
  if (length == 1) return 0;
  while (at < 0 || at >= length) at = at < 0 ? -at : 2 * (length - 1) - at;
  return at;
}

__device__ inline float3 add(float3 sum, float weight, float3 colour) {
  return {sum.x + weight * colour.x, sum.y + weight * colour.y, sum.z + weight * colour.z};
}

__device__ inline float3 colour_of(uchar4 pixel) { return make_float3(pixel.x, pixel.y, pixel.z); }

__device__ inline uchar4 opaque(float3 colour) {
  return make_uchar4(rintf(colour.x), rintf(colour.y), rintf(colour.z), 255);
}
