#pragma once

#include <numbers>

#include "core/ops/interpolation.h"
#include "core/ops/reorient.h"

namespace warplight {

struct Rotate {
  static Operation declare() {
    return {
        .name = "rotate",
        .group = Group::geometry,
        .help = "Turns the image clockwise",
        .meaning =
            "Quarter turns move whole pixels. Any other angle interpolates about the centre, with "
            "colour weighted by alpha; the corners are transparent, or black without alpha.",
        .parameters =
            {{.name = "degrees",
              .help = "The angle",
              .initial = "90",
              .range = {-360, 360},
              .usual = {-180, 180},
              .unit = "degrees"},
             {.name = "expand",
              .help = "Grows the canvas to hold all of the image, as a quarter turn always does",
              .kind = ParameterKind::toggle,
              .initial = "true"},
             {.name = "filter",
              .help = "The interpolation",
              .kind = ParameterKind::choice,
              .initial = "cubic",
              .choices = {"nearest", "linear", "cubic", "lanczos"}}},
        .precision = Precision::carried,
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const double degrees = step.number("degrees");
    if (std::fmod(degrees, 90) == 0)
      return quarter_turns(static_cast<int>(degrees / 90 + 4) % 4, stages);
    const double cos = std::cos(degrees * std::numbers::pi / 180);
    const double sin = std::sin(degrees * std::numbers::pi / 180);
    const Size from = stages.size();
    const auto extent = [&](int along, int across) {
      return std::ceil(along * std::abs(cos) + across * std::abs(sin) - 1e-6);
    };
    const Size to = step.toggle("expand")
                        ? checked_size(extent(from.width, from.height),
                                       extent(from.height, from.width), "the result")
                        : from;
    const double x = (to.width - 1) / 2.;
    const double y = (to.height - 1) / 2.;
    const auto filter = step.choice<ResizeFilter>("filter");
    stages.add(Rotate{cos, sin, (from.width - 1) / 2. - x * cos - y * sin,
                      (from.height - 1) / 2. + x * sin - y * cos, filter, stages.format().alpha},
               Shape{to, stages.format()});
  }

  static void quarter_turns(int turns, auto& stages) {
    const int right = stages.size().width - 1;
    const int bottom = stages.size().height - 1;
    const Shape turned{{bottom + 1, right + 1}, stages.format()};
    if (turns == 1) stages.add(Reorient{{0, bottom}, {0, -1}, {1, 0}}, turned);
    if (turns == 2) stages.add(Reorient{{right, bottom}, {-1, 0}, {0, -1}});
    if (turns == 3) stages.add(Reorient{{right, 0}, {0, 1}, {-1, 0}}, turned);
  }

  [[nodiscard]] WL_HD double source_x(int x, int y) const { return origin_x + x * cos + y * sin; }
  [[nodiscard]] WL_HD double source_y(int x, int y) const { return origin_y - x * sin + y * cos; }

  [[nodiscard]] Rect needs(Rect region) const {
    const auto span = [&](auto source) {
      const auto [low, high] = std::minmax({(this->*source)(region.x, region.y),
                                            (this->*source)(region.right(), region.y),
                                            (this->*source)(region.x, region.bottom()),
                                            (this->*source)(region.right(), region.bottom())});
      return std::pair(static_cast<int>(low), static_cast<int>(high));
    };
    const auto [left, right] = span(&Rotate::source_x);
    const auto [top, bottom] = span(&Rotate::source_y);
    constexpr int reach = Taps::most_weights / 2 + 1;
    return Rect::between(left, top, right + 1, bottom + 1).grown(reach, reach);
  }
  [[nodiscard]] double cost() const { return 10 << (2 * static_cast<int>(filter)); }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    if (filter == ResizeFilter::nearest) {
      return source(static_cast<int>(rint(source_x(x, y))), static_cast<int>(rint(source_y(x, y))));
    }
    const auto taps = [this](double place) {
      return interpolation_taps(filter, static_cast<int>(floor(place)),
                                static_cast<float>(place - floor(place)));
    };
    const Taps across = taps(source_x(x, y));
    const Pixel sum = sum_down(taps(source_y(x, y)),
                               [&](int row) { return sum_across(source, across, row, by_alpha); });
    return by_alpha ? unpremultiplied(sum) : sum;
  }

  static constexpr Border border = Border::zero;
  double cos, sin;
  double origin_x, origin_y;
  ResizeFilter filter;
  bool by_alpha;
};

}  // namespace warplight
