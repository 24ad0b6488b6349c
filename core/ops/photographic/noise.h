#pragma once

#include "core/ops/photographic/cosine_transform.h"
#include "core/ops/whole_image.h"

// How much noise a picture has. Each pixel of these images holds three deviations: that of the
// brightness, of the colour, and of the colour once the picture is reduced.
namespace warplight {

/// Three orthonormal axes of RGB, so that white noise has the same deviation along each:
/// brightness, red against blue, and green against both.
WL_HD Pixel opponent_axis(int index) {
  if (index == 0) return {0.577350269F, 0.577350269F, 0.577350269F};
  return index == 1 ? Pixel{0.707106781F, 0, -0.707106781F}
                    : Pixel{0.40824829F, -0.816496581F, 0.40824829F};
}

/// What is not finite or is far above white would swamp every block that holds it.
WL_HD float along_axis(Pixel axis, Pixel pixel) {
  return clamp_to(fmaf(axis.r, pixel.r, fmaf(axis.g, pixel.g, axis.b * pixel.b)), -16, 16);
}

/// Blotches of colour are looked for on a copy that is so many times smaller.
constexpr int blotch_scale = 4;

/// Measures patches that are spread evenly over the picture, one for each pixel of its result. What
/// a patch has at high frequencies is its noise, and any detail.
struct PatchNoise {
  static constexpr int side = blotch_scale * block_side;
  static constexpr int most_across = 32;
  /// Stands for a patch that is blown, blank or mostly clipped, and so has lost its noise.
  static constexpr float unknown = 1e6;

  static PatchNoise over(Size size) {
    const auto count = [](int length) {
      return std::clamp(length / (side / 2) - 1, 1, most_across);
    };
    return {size, {count(size.width), count(size.height)}};
  }

  [[nodiscard]] static WL_HD int start(int index, int count, int length) {
    return count == 1 ? 0 : static_cast<int>(std::int64_t{length - side} * index / (count - 1));
  }
  [[nodiscard]] Rect needs(Rect region) const {
    return Rect::between(start(region.x, patches.width, size.width),
                         start(region.y, patches.height, size.height),
                         start(region.right() - 1, patches.width, size.width) + side,
                         start(region.bottom() - 1, patches.height, size.height) + side);
  }
  [[nodiscard]] static double cost() { return 20'000; }

  /// The mean square of a block's finer coefficients. Each sample is the mean of `scale` × `scale`
  /// pixels.
  template <class Source>
  static WL_HD float energy(const Source& source, int left, int top, int scale, int axis) {
    constexpr int least_frequency = 5;
    Block block{};
    for (int i = 0; i < block_side * block_side; ++i) {
      float sum = 0;
      for (int y = 0; y < scale; ++y) {
        for (int x = 0; x < scale; ++x)
          sum += along_axis(opponent_axis(axis), source(left + i % block_side * scale + x,
                                                        top + i / block_side * scale + y));
      }
      block[i] = sum;
    }
    to_cosines(block);
    float sum = 0;
    int count = 0;
    for (int i = 0; i < block_side * block_side; ++i) {
      if (i / block_side + i % block_side < least_frequency) continue;
      sum = fmaf(block[i], block[i], sum);
      ++count;
    }
    return sum / static_cast<float>(count * scale * scale * scale * scale);
  }

  /// What is measured in a patch, each by itself. They are the energies of four blocks of
  /// brightness, of four for each axis of colour and of the two reduced ones, and then the clipped
  /// samples.
  static constexpr int measures = 15;

  template <class Source>
  static WL_HD float measure(const Source& source, int left, int top, int index) {
    if (index < 12) {
      return energy(source, left + index % 2 * block_side, top + index / 2 % 2 * block_side, 1,
                    index / 4);
    }
    if (index < 14) return energy(source, left, top, blotch_scale, index - 11);
    float clipped = 0;
    for (int i = 0; i < block_side * block_side; ++i) {
      const Pixel pixel = source(left + i % block_side * 2, top + i / block_side * 2);
      for (int c = 0; c < 3; ++c) clipped += pixel.channel(c) == 0 || pixel.channel(c) == 1 ? 1 : 0;
    }
    return clipped;
  }

  static WL_HD Pixel noise_of(const std::array<float, measures>& measured) {
    constexpr float blank = 1e-12F;
    constexpr float half_the_samples = 1.5F * block_side * block_side;
    bool is_known = measured.back() <= half_the_samples;
    std::array<float, 3> energies{};
    for (int i = 0; i + 1 < measures; ++i) {
      is_known &= i >= 4 || measured[i] >= blank;
      energies[i < 4 ? 0 : i < 12 ? 1 : 2] += measured[i];
    }
    if (!is_known) return {unknown, unknown, unknown, 1};
    return {sqrtf(energies[0] / 4), sqrtf(energies[1] / 8), sqrtf(energies[2] / 2), 1};
  }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    std::array<float, measures> measured{};
    for (int i = 0; i < measures; ++i) {
      measured[i] = measure(source, start(x, patches.width, size.width),
                            start(y, patches.height, size.height), i);
    }
    return noise_of(measured);
  }

  static constexpr Border border = Border::reflect;
  Size size;
  Size patches;
};

/// Gives one pixel: the noise of the quieter patches, which have the least detail besides.
struct TypicalNoise : WholeImage {
  [[nodiscard]] static double cost() { return 1e6; }

  /// Of the deviations that are known, the one to take, counting from the least.
  static WL_HD int rank_among(int known) { return known / 5; }
  /// Noise alone varies from patch to patch, and at that rank is this much less than its deviation.
  static WL_HD float deviation(float ranked) {
    return ranked < PatchNoise::unknown ? ranked / 0.957F : 0;
  }

  static std::optional<float> define(const Rows& input, const Rows& output,
                                     const OverStrips& /*over_strips*/) {
    const auto typical = [&](int channel) {
      std::vector<float> values;
      for_each_pixel(input.shape.bounds(), [&](int x, int y) {
        values.push_back(load_pixel(input, x, y).channel(channel));
      });
      std::ranges::sort(values);
      const auto known = std::ranges::lower_bound(values, PatchNoise::unknown) - values.begin();
      return deviation(values[rank_among(static_cast<int>(known))]);
    };
    store_pixel(output, 0, 0, {typical(0), typical(1), typical(2), 1});
    return std::nullopt;
  }
};

}  // namespace warplight
