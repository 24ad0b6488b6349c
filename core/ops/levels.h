#pragma once

#include <limits>

#include "core/ops/definition.h"

namespace warplight {

struct Levels {
  static Operation declare() {
    const auto level = [](std::string_view name, std::string_view help, std::string_view initial) {
      return Parameter{
          .name = name, .help = help, .initial = initial, .range = {0, 255}, .unit = "levels"};
    };
    return {.name = "levels",
            .group = Group::tone,
            .help = "Sets the black point, the white point and the midtones",
            .meaning =
                "As in GIMP: t = (v − black)/(white − black), kept within 0 to 1, then out-black + "
                "(out-white − out-black) · t^(1/gamma). Nothing is cut off at an end that maps "
                "to black or white.",
            .parameters = {level("black", "The input that becomes out-black", "0"),
                           level("white", "The input that becomes out-white", "255"),
                           {.name = "gamma",
                            .help = "Above 1 lightens the midtones",
                            .initial = "1",
                            .range = {0.1, 10},
                            .usual = {0.2, 3}},
                           level("out-black", "The darkest output", "0"),
                           level("out-white", "The lightest output", "255")},
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const double black = step.number("black");
    const double white = step.number("white");
    const double from = step.number("out-black");
    const double to = step.number("out-white");
    if (white <= black)
      throw Error(concat("white is ", white, "; it must be above black, which is ", black));
    if (black == 0 && white == 255 && step.number("gamma") == 1 && from == 0 && to == 255) return;
    constexpr float endless = std::numeric_limits<float>::max();
    const Format format = stages.format();
    // An end of the output that lies at the end of the scale clips nothing, so floats go on past
    // it.
    const Levels levels{.black = format.from_levels(black),
                        .scale = 1 / format.from_levels(white - black),
                        .lowest = from == (to > from ? 0 : 255) ? -endless : 0,
                        .highest = to == (to > from ? 255 : 0) ? endless : 1,
                        .exponent = 1 / step.real("gamma"),
                        .out_black = format.from_levels(from),
                        .out_range = format.from_levels(to - from)};
    stages.add(levels);
  }

  static constexpr int cost = 30;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    const float place = clamp_to((value - black) * scale, lowest, highest);
    return fmaf(exponent == 1 ? place : portable_power(place, exponent), out_range, out_black);
  }

  float black;
  float scale;
  float lowest;
  float highest;
  float exponent;
  float out_black;
  float out_range;
};

}  // namespace warplight
