#pragma once

#include "core/ops/reframe.h"

namespace warplight {

struct Crop {
  static Operation declare() {
    const auto length = [](std::string_view name, std::string_view help, bool corner) {
      return Parameter{.name = name,
                       .help = help,
                       .kind = ParameterKind::integer,
                       .initial = corner ? "0" : "",
                       .range = {corner ? 0. : 1., 16e6},
                       .usual = {corner ? 0. : 1., 6000},
                       .unit = in_pixels};
    };
    return {.name = "crop",
            .group = Group::geometry,
            .help = "Keeps a rectangle",
            .meaning = "The rectangle must lie inside the image.",
            .parameters = {length("x", "The left edge", true), length("y", "The top edge", true),
                           length("width", "Unset, it reaches the right edge", false),
                           length("height", "Unset, it reaches the bottom edge", false)},
            .precision = Precision::carried};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    Rect rect{step.integer("x"), step.integer("y")};
    rect.width = step.has("width") ? step.integer("width") : std::max(size.width - rect.x, 1);
    rect.height = step.has("height") ? step.integer("height") : std::max(size.height - rect.y, 1);
    if (rect.right() > size.width || rect.bottom() > size.height) {
      throw Error(concat(to_text(rect.size()), " at ", rect.x, ",", rect.y, " reaches outside the ",
                         to_text(size), " image; x + width may be at most ", size.width,
                         " and y + height at most ", size.height));
    }
    Reframe::to(rect, stages);
  }
};

}  // namespace warplight
