#pragma once

#include <numbers>

#include "core/ops/masks/mask.h"

namespace warplight {

/// A share of a side as a coordinate. Pixel n has its centre at n.
inline float coordinate(double share, int side) { return static_cast<float>(share * side - 0.5); }

struct LinearMask {
  static Operation declare() {
    return {.name = "mask-linear",
            .group = Group::mask,
            .help = "Makes a mask of a gradient along a line",
            .meaning =
                "White up to the first point and black from the second on, with a smoothstep "
                "between them, as a graduated filter gives.",
            .parameters = mask_parameters(
                {share_parameter("x1", "Where the fade starts", "0.5", place_range, of_width),
                 share_parameter("y1", "Where the fade starts", "0.2", place_range, of_height),
                 share_parameter("x2", "Where it ends", "0.5", place_range, of_width),
                 share_parameter("y2", "Where it ends", "0.6", place_range, of_height)})};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    const double across = (step.number("x1") - step.number("x2")) * size.width;
    const double down = (step.number("y1") - step.number("y2")) * size.height;
    const double square = across * across + down * down;
    if (square < 1e-12) throw Error("its two points are the same, so the fade has no direction");
    stages.start(LinearMask{coordinate(step.number("x2"), size.width),
                            coordinate(step.number("y2"), size.height),
                            static_cast<float>(across / square), static_cast<float>(down / square),
                            stages.format().full()});
  }
  /// One that is black all over.
  static LinearMask empty(Format format) { return {0, 0, 0, 0, format.full()}; }

  static constexpr int cost = 10;
  WL_HD Pixel operator()(Pixel /*pixel*/, const Site& site) const {
    const float t = fmaf(static_cast<float>(site.x) - end_x, per_column,
                         (static_cast<float>(site.y) - end_y) * per_row);
    return mask_pixel(smoothstep(t), full);
  }

  float end_x, end_y;
  float per_column, per_row;
  float full;
};

struct RadialMask {
  static Operation declare() {
    return {.name = "mask-radial",
            .group = Group::mask,
            .help = "Makes a mask of a soft ellipse",
            .meaning =
                "With d the distance from the centre, which is 1 on the ellipse: white up to d = 1 "
                "− feather and black from d = 1 on, with a smoothstep of d² between them.",
            .parameters = mask_parameters(
                {share_parameter("x", "The centre", "0.5", place_range, of_width),
                 share_parameter("y", "The centre", "0.5", place_range, of_height),
                 share_parameter("width", "The ellipse's", "0.6", {0.0001, 4}, of_width),
                 share_parameter("height", "The ellipse's", "0.6", {0.0001, 4}, of_height),
                 {.name = "degrees",
                  .help = "Turns the ellipse clockwise",
                  .initial = "0",
                  .range = {-360, 360},
                  .usual = {-90, 90},
                  .unit = "degrees"},
                 share_parameter("feather", "The share of the radius that fades", "0.5")})};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    const double angle = step.number("degrees") * std::numbers::pi / 180;
    const auto per_radius = [&](double part, std::string_view side, int length) {
      return static_cast<float>(2 * part / (step.number(side) * length));
    };
    const float inner = 1 - step.real("feather");
    stages.start(RadialMask{coordinate(step.number("x"), size.width),
                            coordinate(step.number("y"), size.height),
                            per_radius(std::cos(angle), "width", size.width),
                            per_radius(std::sin(angle), "width", size.width),
                            per_radius(-std::sin(angle), "height", size.height),
                            per_radius(std::cos(angle), "height", size.height),
                            1 / std::max(1 - inner * inner, 1e-12F), stages.format().full()});
  }

  static constexpr int cost = 14;
  WL_HD Pixel operator()(Pixel /*pixel*/, const Site& site) const {
    const float dx = static_cast<float>(site.x) - centre_x;
    const float dy = static_cast<float>(site.y) - centre_y;
    const float u = fmaf(dx, u_per_column, dy * u_per_row);
    const float v = fmaf(dx, v_per_column, dy * v_per_row);
    return mask_pixel(smoothstep(fmaf(-u, u, fmaf(-v, v, 1)) * per_feather), full);
  }

  float centre_x, centre_y;
  /// u and v run along the ellipse's axes, and are 1 at their ends.
  float u_per_column, u_per_row;
  float v_per_column, v_per_row;
  float per_feather;
  float full;
};

}  // namespace warplight
