#pragma once

#include "core/ops/arithmetic.h"
#include "core/ops/enlargement.h"
#include "core/ops/photographic/noise.h"

namespace warplight {

/// Takes one opponent axis of a picture as gray floats, in units of the noise that is to go. Its
/// table is the typical noise.
struct InNoiseUnits {
  [[nodiscard]] static Rect table_needs(Rect /*region*/) { return {0, 0, 1, 1}; }

  [[nodiscard]] WL_HD float unit(const Site& site) const {
    constexpr float least = 1e-4F;
    const float* noise = site.table.data;
    if (kind < 2) return larger(noise[kind] * strength, least);
    // The reduced copy is in the units of the colour's noise already, and has lost some of its own.
    // It has detail in most patches, so what is measured there is held to the noise at full size.
    constexpr float share_left = 0.6F;
    return share_left * larger(smaller(noise[2], noise[0] / 2), least) / larger(noise[1], least);
  }
  [[nodiscard]] InNoiseUnits undone() const { return {axis, kind, strength, true}; }

  static constexpr int cost = 20;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const float value = is_undone ? pixel.r * unit(site)
                                  : (axis < 0 ? pixel.r : along_axis(opponent_axis(axis), pixel)) *
                                        (1 / unit(site));
    return Pixel{.a = 1}.with_gray(value);
  }

  int axis;  ///< Below 0 for an image that is one axis already.
  int kind;  ///< Which of the three deviations it goes by.
  float strength;
  bool is_undone = false;
};

/// Gives the noise in a gray float image whose noise has a deviation of 1. Blocks on eight
/// staggered grids each lose their small coefficients, and count for more the fewer they keep. This
/// is the sliding DCT of Yaroslavsky, as Yu and Sapiro describe it.
struct NoiseByCosines {
  static constexpr int grids = 8;

  /// Where a grid's first block starts. Together they meet every row and every column of a block.
  static WL_HD int grid_x(int grid) { return grid * 3 % block_side; }
  static WL_HD int grid_y(int grid) { return grid; }
  /// The start of the block of a grid that holds a coordinate.
  static WL_HD int block_start(int index, int grid_start) {
    return index - ((index - grid_start) & (block_side - 1));
  }

  /// Leaves the block's noise in it, and returns its weight.
  static WL_HD float keep_noise(Block& block) {
    // Coefficients are all noise up to 1.9 deviations, and none from 3.4 on.
    constexpr float lowest = 3.5F;
    constexpr float per_square = 1 / (11.5F - lowest);
    to_cosines(block);
    block[0] = 0;
    std::array<float, block_side> kept{};
    WL_UNROLL
    for (int y = 0; y < block_side; ++y) {
      WL_UNROLL
      for (int x = 0; x < block_side; ++x) {
        float& coefficient = block[y * block_side + x];
        const float share =
            clamp_to(fmaf(coefficient * per_square, coefficient, -lowest * per_square), 0, 1);
        coefficient = fmaf(-share, coefficient, coefficient);
        kept[x] += share;
      }
    }
    from_cosines(block);
    return 1 / (1 + ((kept[0] + kept[1]) + (kept[2] + kept[3])) +
                ((kept[4] + kept[5]) + (kept[6] + kept[7])));
  }

  [[nodiscard]] static Rect needs(Rect region) {
    return region.grown(block_side - 1, block_side - 1);
  }
  [[nodiscard]] static double cost() { return 250; }

  static void define(const Rows& input, const Rows& output) {
    constexpr Size tile{248, 56};
    for (int y = output.window.y; y < output.window.bottom(); y += tile.height) {
      for (int x = output.window.x; x < output.window.right(); x += tile.width)
        define_tile({input, border},
                    output.part(output.window.overlap({x, y, tile.width, tile.height})));
    }
  }

  static constexpr Border border = Border::reflect101;

 private:
  static void define_tile(const BorderedRows& source, const Rows& output) {
    const Rect tile = output.window;
    const Rect box = needs(tile);
    const auto index = [&](int x, int y) {
      return static_cast<std::size_t>(y - box.y) * box.width + (x - box.x);
    };
    std::vector<float> samples(box.size().area());
    std::vector<float> sums(samples.size());
    std::vector<float> weights(samples.size());
    for_each_pixel(box, [&](int x, int y) {
      samples[index(x, y)] =
          source.rows.window.contains(x, y) ? *source.rows.at<const float>(x, y) : source(x, y).r;
    });
    for (int grid = 0; grid < grids; ++grid) {
      for (int top = block_start(tile.y, grid_y(grid)); top < tile.bottom(); top += block_side) {
        for (int left = block_start(tile.x, grid_x(grid)); left < tile.right();
             left += block_side) {
          Block block;
          for (int y = 0; y < block_side; ++y)
            std::copy_n(&samples[index(left, top + y)], block_side, &block[y * block_side]);
          const float weight = keep_noise(block);
          for (int y = 0; y < block_side; ++y) {
            float* __restrict sum = &sums[index(left, top + y)];
            float* __restrict total = &weights[index(left, top + y)];
            for (int x = 0; x < block_side; ++x) {
              sum[x] = fmaf(weight, block[y * block_side + x], sum[x]);
              total[x] += weight;
            }
          }
        }
      }
    }
    for_each_pixel(tile, [&](int x, int y) {
      *output.at<float>(x, y) = sums[index(x, y)] / weights[index(x, y)];
    });
  }
};

/// Takes its second image, which is gray, from a picture along one opponent axis.
struct LessAlongAxis {
  static constexpr int cost = 3;
  static constexpr bool reads_second_image = true;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    return add_weighted(pixel, -site.other.r, axis);
  }

  Pixel axis;
};

/// Adds its table, which is a reduced gray image, to a gray image.
struct AddEnlarged {
  [[nodiscard]] Rect table_needs(Rect region) const { return enlargement.needs(region); }

  static constexpr int cost = 25;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    return pixel.with_gray(pixel.r + enlargement.at<1>(site)[0]);
  }

  Enlargement enlargement;
};

struct Denoise {
  static Operation declare() {
    const auto strength = [](std::string_view name, std::string_view help) {
      return Parameter{.name = name, .help = help, .initial = "50", .range = {0, 100}};
    };
    return {
        .name = "denoise",
        .group = Group::whole_image,
        .help = "Removes noise, and keeps fine texture",
        .meaning =
            "Measures the noise in the picture's quietest patches. Then, in overlapping blocks of "
            "8×8 pixels, it drops the cosine coefficients that such noise would explain, for the "
            "brightness and two axes of colour. Colour is cleaned again at a quarter of the size, "
            "against blotches.",
        .parameters = {strength("luminance",
                                "50 takes out the noise that was measured, and 100 twice as much"),
                       strength("color", "The same for specks and blotches of colour")},
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Node picture = stages.node();
    auto measured = stages.branch(picture, "noise");
    const PatchNoise patches = PatchNoise::over(stages.size());
    measured.add(patches, Shape{patches.patches, {Depth::f32}});
    measured.add(TypicalNoise{}, Shape{{1, 1}, {Depth::f32}});
    const Given typical{.images = {measured.node()}};
    for (int axis = 0; axis < (stages.format().colour ? 3 : 1); ++axis) {
      const float strength = step.real(axis == 0 ? "luminance" : "color") / 50;
      if (strength == 0) continue;
      auto noise = stages.branch(picture, concat("noise along ", axis, " at ", strength));
      const InNoiseUnits units{axis, std::min(axis, 1), strength};
      noise.add(units, Format{Depth::f32, false}, typical);
      const Node noisy = noise.node();
      noise.add(NoiseByCosines{});
      if (axis > 0) add_blotches(noisy, typical, noise);
      noise.add(units.undone(), typical);
      stages.add(LessAlongAxis{opponent_axis(axis)}, Given{.images = {noise.node()}});
    }
  }

 private:
  /// Adds the noise that a reduced copy of `noisy` still has, once what `noise` has found is gone.
  static void add_blotches(const Node& noisy, const Given& typical, auto& noise) {
    const Size size = noise.size();
    const Size small{divide_up(size.width, blotch_scale), divide_up(size.height, blotch_scale)};
    auto found = noise.branch(noise.node(), "blotches");
    auto left = noise.branch(noisy, "blotches");
    Resize::stretch(small, found);
    Resize::stretch(small, left);
    left.add(Subtract{Rect::of(small), {1}}, Given{.images = {found.node()}});
    const InNoiseUnits units{-1, 2, 1};
    left.add(units, typical);
    left.add(NoiseByCosines{});
    left.add(units.undone(), typical);
    noise.add(AddEnlarged{{small, size}}, Given{.images = {left.node()}});
  }
};

}  // namespace warplight
