#pragma once

#include "core/ops/masks/lines.h"

namespace warplight {

struct PolygonMask : LineGrid {
  static Operation declare() {
    return {.name = "mask-polygon",
            .group = Group::mask,
            .help = "Makes a mask of a shape with straight sides",
            .meaning =
                "White where a pixel's centre is inside, by the even-odd rule. The feather is a "
                "smoothstep across the outline, except where that runs along the picture's edge.",
            .parameters = mask_parameters({{.name = "points",
                                            .help = "The corners, each as x,y",
                                            .kind = ParameterKind::grid,
                                            .initial = "0.5,0.2; 0.8,0.8; 0.2,0.8",
                                            .range = place_range,
                                            .unit = "× width or height",
                                            .columns = {2, 2},
                                            .rows = {3, 10000}},
                                           {.name = "feather",
                                            .help = "The width of the fade",
                                            .initial = "0",
                                            .range = {0, 1},
                                            .usual = {0, 0.2},
                                            .unit = of_longer_side}})};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    const Grid& points = step.grid("points");
    const auto corner = [&](int i) {
      return Spot{points.at(0, i % points.rows()), points.at(1, i % points.rows())};
    };
    const auto on_an_edge = [](double a, double b) {
      return std::max(a, b) <= 0 || std::min(a, b) >= 1;
    };
    PolygonMask mask;
    mask.half_feather =
        step.real("feather") * static_cast<float>(std::max(size.width, size.height)) / 2;
    std::vector<Line> sides;
    for (int i = 0; i < points.rows(); ++i) {
      const Spot from = corner(i);
      const Spot to = corner(i + 1);
      Line& side = sides.emplace_back(Line::between(from, to, size));
      if (!on_an_edge(from.x, to.x) && !on_an_edge(from.y, to.y)) side.reach = mask.half_feather;
    }
    const Constants laid_out = mask.lay_out(sides, size, Touches::also_to_its_left);
    stages.start(mask, laid_out);
  }

  [[nodiscard]] WL_HD float share_at(const float* numbers, int column, int row) const {
    const auto x = static_cast<float>(column);
    const auto y = static_cast<float>(row);
    bool inside = false;
    const float furthest = half_feather * half_feather;
    float nearest = furthest;
    for_each_line(numbers, column, row, [&](const Line& side) {
      // Whether a ray to the right crosses it.
      if ((side.y1 > y) != (side.y2 > y))
        inside ^= x < fmaf((y - side.y1) / (side.y2 - side.y1), side.x2 - side.x1, side.x1);
      if (side.reach > 0) nearest = fminf(nearest, side.square_distance(x, y));
    });
    if (nearest >= furthest) return inside ? 1 : 0;
    return smoothstep(fmaf(inside ? 0.5F : -0.5F, sqrtf(nearest) / half_feather, 0.5F));
  }

  float half_feather = 0;  ///< In pixels.
};

}  // namespace warplight
