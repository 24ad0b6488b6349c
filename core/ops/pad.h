#pragma once

#include "core/ops/reframe.h"
#include "core/ops/resize.h"

namespace warplight {

struct Pad {
  static Operation declare() {
    const auto margin = [](std::string_view name, std::string_view help, std::string_view initial) {
      return Parameter{.name = name,
                       .help = help,
                       .kind = ParameterKind::integer,
                       .initial = initial,
                       .range = {0, 1e6},
                       .usual = {0, 200},
                       .unit = in_pixels};
    };
    const auto side = [&](std::string_view name) { return margin(name, "Unset, it is size", ""); };
    return {
        .name = "pad",
        .group = Group::geometry,
        .help = "Adds a margin round the image",
        .meaning = "OpenCV's copyMakeBorder.",
        .parameters = Surround::after({margin("size", "The margin on every side", "0"), side("top"),
                                       side("bottom"), side("left"), side("right")}),
        .starter = "size=32"};
  }
  static int margin(const Step& step, std::string_view side) {
    return step.integer(step.has(side) ? side : "size");
  }
  static void lower(const Step& step, auto& stages) {
    const int left = margin(step, "left");
    const int top = margin(step, "top");
    const Size size =
        checked_size(left + stages.size().width + margin(step, "right"),
                     top + stages.size().height + margin(step, "bottom"), "the result");
    const Surround surround = Surround::of(step, stages);
    Reframe::to({-left, -top, size.width, size.height}, stages, surround);
  }
};

struct Letterbox {
  static Operation declare() {
    const auto side = [](std::string_view name, std::string_view help) {
      return Parameter{.name = name,
                       .help = help,
                       .kind = ParameterKind::integer,
                       .initial = "640",
                       .range = {1, 1e6},
                       .usual = {16, 2048},
                       .unit = in_pixels};
    };
    return {.name = "letterbox",
            .group = Group::geometry,
            .help = "Fits the image into a frame, and keeps its aspect",
            .meaning =
                "Resizes by the smaller of the two sides' ratios, to rounded sides, and centres "
                "that in "
                "the frame. An odd margin has its larger half at the right or the bottom.",
            .parameters = {side("width", "The frame's width"),
                           side("height", "The frame's height"),
                           channels_parameter("fill", "The margin's gray or colour", "114",
                                              {0, 255}, "levels"),
                           {.name = "filter",
                            .help = "As for resize",
                            .kind = ParameterKind::choice,
                            .initial = "linear",
                            .choices = {"nearest", "linear", "cubic", "lanczos", "area"}}},
            .tolerance = rounded,
            .cpu_tolerance = Resize::cpu_tolerance};
  }
  /// Where an image of that size lies in the step's frame.
  static Rect place_of(Size image, const Step& step) {
    const double scale =
        std::min(step.number("width") / image.width, step.number("height") / image.height);
    const auto scaled = [&](int side) {
      return std::max(static_cast<int>(std::rint(side * scale)), 1);
    };
    const Size size{scaled(image.width), scaled(image.height)};
    return {(step.integer("width") - size.width) / 2, (step.integer("height") - size.height) / 2,
            size.width, size.height};
  }
  static void lower(const Step& step, auto& stages) {
    const Size frame = checked_size(step.number("width"), step.number("height"), "the result");
    const Rect place = place_of(stages.size(), step);
    Resize::add(place.size(), Resize::ratios(stages.size(), place.size()),
                step.choice<ResizeFilter>("filter"), false, stages);
    const Surround surround = Surround::filled(step, stages);
    Reframe::to({-place.x, -place.y, frame.width, frame.height}, stages, surround);
  }
};

}  // namespace warplight
