#pragma once

#include <numbers>

#include "core/ops/interpolation.h"
#include "core/ops/reorient.h"

namespace warplight {

/// Its places are in fixed point, which is as exact as doubles would be, and quick on every card.
struct Rotate {
  using Fixed = std::int64_t;
  static constexpr int fraction_bits = 36;
  static constexpr Fixed one = Fixed{1} << fraction_bits;

  static WL_HD int whole_of(Fixed place) { return static_cast<int>(place >> fraction_bits); }
  static WL_HD float fraction_of(Fixed place) {
    return static_cast<float>(static_cast<std::uint32_t>(place >> (fraction_bits - 32))) * 0x1p-32F;
  }
  /// A half goes to the even pixel.
  static WL_HD int nearest_to(Fixed place) {
    return whole_of(place + (one / 2 - 1) + (whole_of(place) & 1));
  }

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
    const auto fixed = [](double value) { return std::llrint(value * one); };
    Rotate rotate{fixed(cos),           fixed(sin), 0, 0, step.choice<ResizeFilter>("filter"),
                  stages.format().alpha};
    // The centres meet.
    rotate.origin_x = ((from.width - 1) * one - rotate.source_x(to.width - 1, to.height - 1)) / 2;
    rotate.origin_y = ((from.height - 1) * one - rotate.source_y(to.width - 1, to.height - 1)) / 2;
    stages.add(rotate, Shape{to, stages.format()});
  }

  static void quarter_turns(int turns, auto& stages) {
    const int right = stages.size().width - 1;
    const int bottom = stages.size().height - 1;
    const Shape turned{{bottom + 1, right + 1}, stages.format()};
    if (turns == 1) stages.add(Reorient{{0, bottom}, {0, -1}, {1, 0}}, turned);
    if (turns == 2) stages.add(Reorient{{right, bottom}, {-1, 0}, {0, -1}});
    if (turns == 3) stages.add(Reorient{{right, 0}, {0, 1}, {-1, 0}}, turned);
  }

  [[nodiscard]] WL_HD Fixed source_x(int x, int y) const { return origin_x + x * cos + y * sin; }
  [[nodiscard]] WL_HD Fixed source_y(int x, int y) const { return origin_y - x * sin + y * cos; }

  /// How many pixels apart, on either axis, lie the places of a square that is `side` across.
  [[nodiscard]] int spread(int side) const {
    return whole_of(side * (std::abs(cos) + std::abs(sin)));
  }
  [[nodiscard]] bool reads_upwards() const { return (cos > 0) == (sin > 0); }
  [[nodiscard]] bool is_nearly_level() const { return std::abs(sin) < one * 2 / 5; }

  [[nodiscard]] Rect needs(Rect region) const {
    const auto span = [&](auto source) {
      const auto [low, high] = std::minmax({(this->*source)(region.x, region.y),
                                            (this->*source)(region.right(), region.y),
                                            (this->*source)(region.x, region.bottom()),
                                            (this->*source)(region.right(), region.bottom())});
      return std::pair(whole_of(low), whole_of(high));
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
      return source(nearest_to(source_x(x, y)), nearest_to(source_y(x, y)));
    }
    const auto taps = [this](Fixed place) {
      return interpolation_taps(filter, whole_of(place), fraction_of(place));
    };
    const Taps across = taps(source_x(x, y));
    const Pixel sum = sum_down(taps(source_y(x, y)),
                               [&](int row) { return sum_across(source, across, row, by_alpha); });
    return by_alpha ? unpremultiplied(sum) : sum;
  }

  static constexpr Border border = Border::zero;
  Fixed cos, sin;
  Fixed origin_x, origin_y;
  ResizeFilter filter;
  bool by_alpha;
};

}  // namespace warplight
