#pragma once

#include "core/ops/channel_values.h"

namespace warplight {

/// What lies past the edge of an image that is padded or warped. A border of `zero` has a colour.
struct Surround {
  static std::vector<Parameter> after(std::vector<Parameter> parameters) {
    Parameter border = border_parameter("constant");
    border.choices.back() = "constant";
    parameters.push_back(border);
    parameters.push_back(channels_parameter(
        "fill",
        "The constant border's gray or colour. Unset, it is transparent, or black without alpha",
        "", {0, 255}, "levels"));
    return parameters;
  }
  static Surround of(const Step& step, auto& stages) {
    const auto border = step.choice<Border>("border");
    if (!step.has("fill"))
      return {border, {.a = stages.format().alpha ? 0 : stages.format().full()}};
    if (border != Border::zero)
      throw Error("fill is the colour of border=constant, and of no other");
    return filled(step, stages);
  }
  static Surround filled(const Step& step, auto& stages) {
    const ChannelValues levels = channel_values(step, "fill");
    if (!are_equal(levels)) stages.need_colour();
    const Format format = stages.format();
    return {Border::zero, pixel_of_levels(levels, format).map([&](float value) {
              return quantize(value, format.depth);
            })};
  }

  /// The pixel at any place of an image of that size. `source` applies the border.
  template <class Source>
  [[nodiscard]] WL_HD Pixel read(const Source& source, Size size, int x, int y) const {
    return border == Border::zero && !Rect::of(size).contains(x, y) ? fill : source(x, y);
  }

  /// A rectangle round the pixels that stand in for those of `places`, which may lie anywhere.
  [[nodiscard]] Rect stand_ins(Rect places, Size size) const {
    if (border == Border::zero || border == Border::replicate)
      return places.clamped(Rect::of(size));
    const auto along = [this](int first, int count, int length) {
      if (count >= 2 * length) return std::pair(0, length);
      int least = length;
      int most = 0;
      // Only the ends and the places outside can be reflected to an extreme.
      for (int i = first; i < first + count; ++i) {
        least = std::min(least, border_index(i, length, border));
        most = std::max(most, border_index(i, length, border));
        if (i >= 0 && i < length) i = std::max(i, std::min(first + count, length) - 2);
      }
      return std::pair(least, most + 1);
    };
    const auto [left, right] = along(places.x, places.width, size.width);
    const auto [top, bottom] = along(places.y, places.height, size.height);
    return Rect::between(left, top, right, bottom);
  }

  Border border = Border::zero;
  Pixel fill = {};
};

}  // namespace warplight
