#pragma once

#include "core/ops/photographic/amount.h"

namespace warplight {

struct Grain {
  static Operation declare() {
    return {
        .name = "grain",
        .group = Group::colour,
        .help = "Adds the grain of film",
        .meaning =
            "Adds the same noise to all three colours: random values on a slanted grid, "
            "interpolated smoothly. At 100 its deviation is about 20 levels in the midtones, and "
            "it fades to nothing at black and white.",
        .parameters =
            {{.name = "amount", .help = "The strength", .initial = "25", .range = {0, 100}},
             {.name = "size",
              .help = "Of one grain",
              .initial = "1.5",
              .range = {0.5, 50},
              .usual = {1, 6},
              .unit = in_pixels},
             {.name = "seed",
              .help = "Another number gives another pattern",
              .kind = ParameterKind::integer,
              .initial = "0",
              .range = {0, 1e6},
              .usual = {0, 20}}},
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("amount") == 0) return;
    constexpr float deviation_of_noise = 0.3F;
    stages.add(Grain{amount_of(step, "amount") * (20.F / 255) / deviation_of_noise,
                     1 / step.real("size"),
                     static_cast<std::uint32_t>(step.integer("seed")) * 0x632BE5ABU});
  }

  /// From −1 to 1, and more often near 0.
  [[nodiscard]] WL_HD float random_at(int x, int y) const {
    std::uint32_t bits = (static_cast<std::uint32_t>(x) * 0x9E3779B1U + seed) ^
                         static_cast<std::uint32_t>(y) * 0x85EBCA77U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    bits ^= bits >> 15;
    return static_cast<float>(static_cast<int>(bits >> 16) - static_cast<int>(bits & 0xFFFF)) *
           (1.F / 65536);
  }

  static constexpr int cost = 80;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    // A grid that lay along the pixels' would beat with them, and show as a plaid.
    const auto column = static_cast<float>(site.x);
    const auto row = static_cast<float>(site.y);
    const float x = fmaf(0.8507F, column, 0.5257F * row) * per_size;
    const float y = fmaf(-0.5257F, column, 0.8507F * row) * per_size;
    const float left = floorf(x);
    const float top = floorf(y);
    const auto along = [&](int line) {
      const float first = random_at(static_cast<int>(left), static_cast<int>(top) + line);
      return fmaf(smoothstep(x - left),
                  random_at(static_cast<int>(left) + 1, static_cast<int>(top) + line) - first,
                  first);
    };
    const float upper = along(0);
    const float light = clamp_to(luma(pixel), 0, 1);
    const float noise =
        fmaf(smoothstep(y - top), along(1) - upper, upper) * strength * 4 * light * (1 - light);
    return pixel.map([=](float value) { return value + noise; });
  }

  float strength;
  float per_size;
  std::uint32_t seed;
};

}  // namespace warplight
