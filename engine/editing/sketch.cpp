#include "engine/editing/sketch.h"

#include <numbers>

namespace warplight {

double rounded_share(double share) { return std::round(share * 1e4) / 1e4 + 0; }

Spot Sketch::spot_of(Position position) const {
  const auto share = [](double place, int side) {
    return rounded_share(std::clamp(place / side, -1., 2.));
  };
  return {share(position.real(), size.width), share(position.imag(), size.height)};
}

std::optional<int> Sketch::handle_near(Position at, double reach) const {
  const std::vector<Position> handles = outline().handles;
  const auto nearest =
      std::ranges::min_element(handles, {}, [&](Position handle) { return std::abs(handle - at); });
  if (nearest == handles.end() || std::abs(*nearest - at) >= reach) return std::nullopt;
  return static_cast<int>(nearest - handles.begin());
}

std::vector<Position> ellipse_line(Position centre, Position across, Position down) {
  constexpr int sides = 72;
  std::vector<Position> line;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    line.push_back(centre + across * std::cos(angle) + down * std::sin(angle));
  }
  return line;
}

const std::vector<SketchKind>& sketch_kinds() {
  static const std::vector<SketchKind> kinds = {
      {"Heal", "Remove a spot, dust, a blemish or a wire", "Q", "heal", make_healing_sketch,
       Brush{.size = 0.025, .softness = 0.3}},
      {"Gradient", "Adjust one side of the picture, such as the sky", "L", "mask-linear",
       make_gradient_sketch},
      {"Ellipse", "Adjust a round part, such as a face", "E", "mask-radial", make_ellipse_sketch},
      {"Polygon", "Adjust a part with straight sides", "Y", "mask-polygon", make_polygon_sketch},
      {"Brush", "Paint where to adjust, to dodge and burn", "K", "mask-brush", make_brush_sketch,
       Brush{}},
      {"Range", "Adjust all that has the colour or lightness that you click", "J", "mask-range",
       make_range_sketch}};
  return kinds;
}

}  // namespace warplight
