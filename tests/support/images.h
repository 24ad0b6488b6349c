#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string_view>
#include <vector>

#include "core/chain/tolerance.h"
#include "core/image/image.h"
#include "engine/run/streamer.h"

// Images for tests, and ways to compare them.
namespace warplight {

using Random = std::mt19937;

constexpr Format gray8{Depth::u8, false, false};
constexpr Format rgb8{Depth::u8, true, false};
constexpr Format rgba8{Depth::u8, true, true};

/// Every depth, as gray, gray with alpha, RGB and RGBA.
std::vector<Format> all_formats();

/// Uniform noise. Alpha is often fully clear or opaque, as it is in real images.
Image noise_image(const Shape& shape, Random& random);
/// The same, but a float's colours reach from −1 to 3, and a few are a hundred times that.
Image wide_noise_image(const Shape& shape, Random& random);
/// From samples in the depth's own units, row by row. One pixel's worth fills the whole image.
Image image_of(const Shape& shape, const std::vector<float>& samples);
std::vector<float> samples_of(const Image& image);

/// On failure it names the first and the worst pixel, with both values of each. A float is
/// allowed more where it is brighter than white, or where the pixels of its `origin` are.
testing::AssertionResult within(const Tolerance& tolerance, const Image& actual,
                                const Image& expected, const Pipeline& origin = {});

inline testing::AssertionResult identical(const Image& actual, const Image& expected) {
  return within(exact, actual, expected);
}

}  // namespace warplight
