#pragma once

#include <cstring>

#include "core/image/pixel.h"

// Samples as unsigned keys in the same order, so that a rank can be found a digit at a time.
namespace warplight {

WL_HD std::uint32_t key_of(float sample, Depth depth) {
  if (depth != Depth::f32) return static_cast<std::uint32_t>(sample);
  std::uint32_t bits = 0;
  memcpy(&bits, &sample, sizeof bits);
  return (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
}

WL_HD float sample_of_key(std::uint32_t key, Depth depth) {
  if (depth != Depth::f32) return static_cast<float>(key);
  const std::uint32_t bits = (key >> 31) != 0 ? key & 0x7FFFFFFFU : ~key;
  float sample = 0;
  memcpy(&sample, &bits, sizeof bits);
  return sample;
}

}  // namespace warplight
