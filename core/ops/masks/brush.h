#pragma once

#include "core/ops/masks/lines.h"

namespace warplight {

struct BrushMask : LineGrid {
  static Operation declare() {
    return {.name = "mask-brush",
            .group = Group::mask,
            .help = "Makes a mask of painted strokes",
            .meaning =
                "Starts black. Each stroke in turn moves the mask towards white, or towards black "
                "if it erases, by its opacity times a smoothstep of the distance from its path. A "
                "stroke may give its own size, softness and opacity.",
            .parameters = mask_parameters(
                {{.name = "strokes",
                  .help = "Each is the points of its path, as x,y",
                  .kind = ParameterKind::strokes},
                 {.name = "size",
                  .help = "The brush's diameter",
                  .initial = "0.05",
                  .range = {0, 1},
                  .usual = {0.002, 0.3},
                  .unit = of_longer_side},
                 share_parameter("softness", "The share of its radius that fades", "0.5"),
                 share_parameter("opacity", "How much one stroke covers", "1")})};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    const auto* strokes = std::get_if<Strokes>(&step.value("strokes"));
    std::vector<Line> lines;
    for (std::size_t index = 0; strokes != nullptr && index < strokes->size(); ++index) {
      const Stroke& stroke = (*strokes)[index];
      const double radius =
          stroke.size.value_or(step.number("size")) * std::max(size.width, size.height) / 2;
      // The hardest edge still fades over one pixel, centred on it, and so shows no stairs.
      const double fade = stroke.softness.value_or(step.number("softness")) * radius + 1;
      const double opacity = stroke.opacity.value_or(step.number("opacity"));
      const std::size_t last = stroke.path.size() - 1;
      for (std::size_t i = 0; radius > 0 && i < std::max<std::size_t>(last, 1); ++i) {
        Line& line = lines.emplace_back(
            Line::between(stroke.path[i], stroke.path[std::min(i + 1, last)], size));
        line.reach = static_cast<float>(radius + 0.5);
        line.per_fade = static_cast<float>(1 / fade);
        line.opacity = static_cast<float>(stroke.erases ? -opacity : opacity);
        line.stroke = static_cast<float>(index);
      }
    }
    BrushMask mask;
    const Constants laid_out = mask.lay_out(lines, size, Touches::near);
    stages.start(mask, laid_out);
  }

  [[nodiscard]] WL_HD float share_at(const float* numbers, int x, int y) const {
    float share = 0;
    // A stroke covers a pixel once, from its nearest line, however often it passes.
    Line nearest{};
    float least = 0;
    const auto paint = [&] {
      const float cover =
          nearest.opacity * smoothstep((nearest.reach - sqrtf(least)) * nearest.per_fade);
      share = fmaf(cover, cover < 0 ? share : 1 - share, share);
    };
    for_each_line(numbers, x, y, [&](const Line& line) {
      const float square = line.square_distance(static_cast<float>(x), static_cast<float>(y));
      if (square >= line.reach * line.reach) return;
      const bool goes_on = nearest.reach > 0 && line.stroke == nearest.stroke;
      if (!goes_on) paint();
      least = goes_on ? fminf(least, square) : square;
      nearest = line;
    });
    paint();
    return share;
  }
};

}  // namespace warplight
