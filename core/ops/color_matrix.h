#pragma once

#include <numbers>

#include "core/ops/definition.h"

namespace warplight {

struct ColorMatrix {
  static Operation declare() {
    return {.name = "color-matrix",
            .group = Group::colour,
            .help = "Mixes the channels",
            .meaning =
                "Each row gives one of red, green and blue from all three, plus an offset in "
                "levels if it has a fourth number.",
            .parameters = {{.name = "matrix",
                            .help = "Three rows of three or four",
                            .kind = ParameterKind::grid,
                            .initial = "1,0,0,0; 0,1,0,0; 0,0,1,0",
                            .range = {-65535, 65535},
                            .columns = {3, 4},
                            .rows = {3, 3}}},
            .sees = Sees::srgb,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Grid& matrix = step.grid("matrix");
    const auto row = [&](int y) {
      const auto at = [&](int x) { return static_cast<float>(matrix.at(x, y)); };
      return Pixel{at(0), at(1), at(2),
                   matrix.columns == 4 ? stages.format().from_levels(matrix.at(3, y)) : 0};
    };
    stages.add(ColorMatrix{row(0), row(1), row(2)}, stages.format().in_colour());
  }

  static constexpr int cost = 18;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    const auto mixed = [&](const Pixel& row) {
      return fmaf(row.b, pixel.b, fmaf(row.g, pixel.g, fmaf(row.r, pixel.r, row.a)));
    };
    return {mixed(red), mixed(green), mixed(blue), pixel.a};
  }

  /// Three weights each, and the offset in place of alpha.
  Pixel red, green, blue;
};

struct Hue {
  static Operation declare() {
    return {
        .name = "hue",
        .group = Group::colour,
        .help = "Turns every colour round the colour wheel",
        .meaning = "Rotates RGB about the gray axis, so 120° takes red to green. Gray stays gray.",
        .parameters = {{.name = "degrees",
                        .help = "The angle",
                        .initial = "0",
                        .range = {-360, 360},
                        .usual = {-180, 180},
                        .unit = "degrees"}},
        .sees = Sees::srgb,
        .precision = Precision::photographic,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (!stages.format().colour) return;
    const double angle = step.number("degrees") * std::numbers::pi / 180;
    const double shared = (1 - std::cos(angle)) / 3;
    const double turned = std::sin(angle) * std::numbers::inv_sqrt3;
    const auto own = static_cast<float>(std::cos(angle) + shared);
    const auto from_previous = static_cast<float>(shared + turned);
    const auto from_next = static_cast<float>(shared - turned);
    stages.add(ColorMatrix{{own, from_next, from_previous},
                           {from_previous, own, from_next},
                           {from_next, from_previous, own}});
  }
};

}  // namespace warplight
