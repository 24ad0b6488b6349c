#pragma once

#include <vector>

#include "core/ops/derivative.h"
#include "core/ops/whole_image.h"

namespace warplight {

struct Canny : WholeImage {
  enum class Mark : std::uint8_t { none, weak, strong };

  static Operation declare() {
    const auto limit = [](std::string_view name, std::string_view help, std::string_view initial) {
      return Parameter{.name = name,
                       .help = help,
                       .initial = initial,
                       .range = {0, 2040},
                       .usual = {0, 500},
                       .unit = "levels"};
    };
    return {.name = "canny",
            .group = Group::whole_image,
            .help = "Traces edges one pixel wide",
            .meaning =
                "Of gray, as OpenCV's: no blur, Sobel's |x| + |y|, thinning, and 8-connected "
                "tracing to completion. Limits in the wrong order are swapped.",
            .parameters = {limit("low", "A ridge above this continues an edge", "50"),
                           limit("high", "A ridge above this starts an edge", "150")},
            .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    stages.need_gray();
    const float low = stages.format().from_levels(step.number("low"));
    const float high = stages.format().from_levels(step.number("high"));
    stages.add(Canny{{}, std::min(low, high), std::max(low, high), stages.size()});
  }

  [[nodiscard]] static double cost() { return 80; }
  [[nodiscard]] Rect needs(Rect region) const {
    return task == Task::all ? WholeImage::needs(region) : region.grown(reach, reach);
  }

  /// The marks as a picture, in which a weak ridge is mid-gray.
  template <class Source>
  [[nodiscard]] WL_HD Pixel marked(const Source& source, int x, int y, float full) const {
    return source(x, y).with_gray(full / 2 * static_cast<float>(mark(source, x, y)));
  }

  /// It is 0 outside the image.
  [[nodiscard]] WL_HD float magnitude(Gradient slope, int x, int y) const {
    return Rect::of(size).contains(x, y) ? fabsf(slope.x) + fabsf(slope.y) : 0;
  }

  template <class Source>
  [[nodiscard]] WL_HD Mark mark(const Source& source, int x, int y) const {
    return mark(sobel_at(source, x, y), [&](int dx, int dy) {
      return magnitude(sobel_at(source, x + dx, y + dy), x + dx, y + dy);
    });
  }

  /// `beside(dx, dy)` gives a neighbour's magnitude.
  template <class Beside>
  [[nodiscard]] WL_HD Mark mark(Gradient slope, Beside beside) const {
    const float across = fabsf(slope.x);
    const float down = fabsf(slope.y);
    const float own = across + down;
    if (!(own > low)) return Mark::none;
    // tan 22.5° as OpenCV has it. tan 67.5° is that plus 2.
    const float sector = across * (13573.F / 32768);
    const bool horizontal = down < sector;
    const bool vertical = down - 2 * across > sector;
    const int dx = vertical ? 0 : horizontal || (slope.x < 0) == (slope.y < 0) ? 1 : -1;
    const int dy = horizontal ? 0 : 1;
    const float after = beside(dx, dy);
    const bool ridge =
        own > beside(-dx, -dy) && (horizontal || vertical ? own >= after : own > after);
    return !ridge ? Mark::none : own > high ? Mark::strong : Mark::weak;
  }

  [[nodiscard]] std::optional<float> define(const Rows& input, const Rows& output,
                                            const OverStrips& over_strips) const {
    const BorderedRows source{input, border};
    const float full = input.shape.format.full();
    if (task != Task::all) {
      for_each_pixel(output.window,
                     [&](int x, int y) { store_pixel(output, x, y, marked(source, x, y, full)); });
      return std::nullopt;
    }
    const Rect bounds = Rect::of(size);
    std::vector<Mark> marks(size.area());
    const auto at = [&](int x, int y) -> Mark& { return marks[std::int64_t{y} * size.width + x]; };
    over_strips(bounds, [&](Rect strip) {
      for_each_pixel(strip, [&](int x, int y) { at(x, y) = mark(source, x, y); });
    });

    std::vector<Rect> front;
    for_each_pixel(bounds, [&](int x, int y) {
      if (at(x, y) == Mark::strong) front.push_back({x, y, 1, 1});
      while (!front.empty()) {
        const Rect around = front.back().grown(1, 1).clamped(bounds);
        front.pop_back();
        for_each_pixel(around, [&](int u, int v) {
          if (at(u, v) != Mark::weak) return;
          at(u, v) = Mark::strong;
          front.push_back({u, v, 1, 1});
        });
      }
    });
    over_strips(output.window, [&](Rect strip) {
      for_each_pixel(strip, [&](int x, int y) {
        store_pixel(output, x, y, source(x, y).with_gray(at(x, y) == Mark::strong ? full : 0));
      });
    });
    return std::nullopt;
  }

  static constexpr Border border = Border::replicate;
  /// One pixel for the gradient, and one more for its neighbours' gradients.
  static constexpr int reach = 2;
  float low;
  float high;
  Size size;
  Task task = Task::all;  ///< With any other, its result is `marked`, and can be split.
};

}  // namespace warplight
