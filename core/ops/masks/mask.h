#pragma once

#include "core/ops/definition.h"

// What the operations that make a mask share. A mask is a gray picture of the image's size and
// depth.
namespace warplight {

inline Parameter share_parameter(std::string_view name, std::string_view help,
                                 std::string_view initial, Range range = {0, 1}, Unit unit = {}) {
  return {.name = name,
          .help = help,
          .initial = initial,
          .range = range,
          .usual = {0, 1},
          .unit = unit};
}

/// A place may lie outside the picture.
constexpr Range place_range{-1, 2};
constexpr Unit of_width = "× width";
constexpr Unit of_height = "× height";
constexpr Unit of_longer_side = "× longer side";

/// An operation's own parameters, and then the ways to change its mask and join it to another.
inline std::vector<Parameter> mask_parameters(std::vector<Parameter> own) {
  const auto other = [](std::string_view name, std::string_view help) {
    Parameter parameter{.name = name, .help = help, .kind = ParameterKind::result};
    parameter.excludes = {"add-to", "take-from", "within"};
    std::erase(parameter.excludes, name);
    return parameter;
  };
  own.insert(own.end(), {{.name = "invert",
                          .help = "Swaps black and white, before it is joined to another mask",
                          .kind = ParameterKind::toggle,
                          .initial = "false"},
                         other("add-to", "A mask a to add this one to: a + m − a · m"),
                         other("take-from", "A mask a to take this one from: a · (1 − m)"),
                         other("within", "A mask a to keep this one within: a · m")});
  return own;
}

inline Shape mask_shape(const Shape& image) { return {image.size, {image.format.depth, false}}; }

WL_HD Pixel mask_pixel(float share, float full) { return Pixel{.a = full}.with_gray(share * full); }

/// Brings a gray picture to a mask's format and range.
struct AsMask {
  static void convert(Depth depth, auto& stages) {
    const Format mask{depth, false};
    if (stages.format() == mask && depth != Depth::f32) return;
    stages.add(AsMask{stages.format().full(), mask.full()}, mask);
  }

  static constexpr int cost = 8;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel pixel, const Site& /*site*/) const {
    return mask_pixel(clamp_to(pixel.r / from_full, 0, 1), to_full);
  }

  float from_full;
  float to_full;
};

}  // namespace warplight
