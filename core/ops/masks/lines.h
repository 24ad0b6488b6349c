#pragma once

#include <span>

#include "core/ops/masks/gradients.h"

namespace warplight {

/// A straight piece of a stroke or of an outline, in pixels, as a stage's constants hold it.
struct Line {
  static Line between(Spot from, Spot to, Size size) {
    Line line{coordinate(from.x, size.width), coordinate(from.y, size.height),
              coordinate(to.x, size.width), coordinate(to.y, size.height)};
    const float square = std::pow(line.x2 - line.x1, 2.F) + std::pow(line.y2 - line.y1, 2.F);
    line.per_square = square > 1e-12F ? 1 / square : 0;
    return line;
  }

  [[nodiscard]] WL_HD float square_distance(float x, float y) const {
    const float across = x2 - x1;
    const float down = y2 - y1;
    const float along = clamp_to(fmaf(x - x1, across, (y - y1) * down) * per_square, 0, 1);
    const float dx = fmaf(-along, across, x - x1);
    const float dy = fmaf(-along, down, y - y1);
    return fmaf(dx, dx, dy * dy);
  }

  float x1, y1, x2, y2;
  float per_square = 0;
  float reach = 0;  ///< No pixel further from it than this is changed by how far it is.
  // Of the stroke that it belongs to:
  float per_fade = 0;
  float opacity = 0;  ///< Below 0 it erases.
  float stroke = 0;
};

std::vector<Parameter> brush_parameters(std::string_view size);
/// A step's strokes, each with its size, softness and opacity set.
Strokes strokes_of(const Step& step);
std::vector<Line> lines_of(const Strokes& strokes, Size size);

/// A grid over the picture that lists, for each cell, the lines that can touch it. A pixel then
/// visits only those, however many there are in all. The constants hold where each cell's list
/// starts, then the lists, then the lines.
struct LineGrid {
  enum class Touches { near, also_to_its_left };

  /// Returns the constants, which `constants` then points into. They end in `more`.
  Constants lay_out(std::span<const Line> lines, Size size, Touches touches,
                    std::span<const float> more = {});

  /// Calls `visit(line)` for each line that may touch the pixel, in the order that they were given.
  template <class Visit>
  WL_HD void for_each_line(const float* numbers, int x, int y, Visit visit) const {
    const int cell = (y >> cell_bits) * columns + (x >> cell_bits);
    const auto end = static_cast<int>(numbers[cell + 1]);
    for (auto entry = static_cast<int>(numbers[cell]); entry < end; ++entry) {
      const float* n = numbers + static_cast<int>(numbers[entry]);
      visit(Line{n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]});
    }
  }

  /// Calls `paint(stroke, cover)` for each stroke that touches the pixel, in order. It covers the
  /// pixel once, from its nearest line, however often it passes.
  template <class Paint>
  WL_HD void for_each_stroke(const float* numbers, int x, int y, Paint paint) const {
    Line nearest{};
    float least = 0;
    const auto finish = [&] {
      if (nearest.reach > 0)
        paint(static_cast<int>(nearest.stroke),
              nearest.opacity * smoothstep((nearest.reach - sqrtf(least)) * nearest.per_fade));
    };
    for_each_line(numbers, x, y, [&](const Line& line) {
      const float square = line.square_distance(static_cast<float>(x), static_cast<float>(y));
      if (square >= line.reach * line.reach) return;
      const bool goes_on = nearest.reach > 0 && line.stroke == nearest.stroke;
      if (!goes_on) finish();
      least = goes_on ? smaller(least, square) : square;
      nearest = line;
    });
    finish();
  }

  [[nodiscard]] static Rect needs(Rect region) { return region; }
  [[nodiscard]] double cost() const { return 8 + 16 * lines_in_a_cell; }

  const float* constants = nullptr;
  int constant_count = 0;
  int cell_bits = 0;  ///< A cell's side is 2 to this power.
  int columns = 0;
  double lines_in_a_cell = 0;  ///< On average.
};

}  // namespace warplight
