#pragma once

#include <limits>

#include "core/ops/definition.h"
#include "core/ops/interpolation.h"

namespace warplight {

/// OpenCV's nearest pixel is an index times a step, in doubles, rounded down. Where that should be
/// a whole number it may fall just short, so this rounds as doubles do, without using any.
class NearestStep {
 public:
  NearestStep(int from, int to) {
    int exponent = 0;
    const double fraction = std::frexp(1 / (static_cast<double>(to) / from), &exponent);
    digits_ = static_cast<std::uint64_t>(std::ldexp(fraction, precision));
    shift_ = precision - exponent;
  }

  [[nodiscard]] WL_HD int times(int index) const {
    const __uint128_t product = __uint128_t{digits_} * static_cast<std::uint32_t>(index);
    // Half of the last place that a double keeps is the highest bit of what it has no room for.
    auto excess = static_cast<std::uint32_t>(product >> precision);
    for (int by = 1; by < 32; by *= 2) excess |= excess >> by;
    return static_cast<int>((product + (excess - excess / 2)) >> shift_);
  }

 private:
  static constexpr int precision = std::numeric_limits<double>::digits;

  std::uint64_t digits_;
  int shift_;
};

/// One axis of a resize. Positions are exact fractions of integers, at any image size.
struct ResizeAxis {
  /// `index` must lie within the result.
  [[nodiscard]] WL_HD Taps taps(int index) const {
    if (filter == ResizeFilter::nearest)
      return {std::min(step.times(index), length - 1), 1, {1}, 1};
    if (filter == ResizeFilter::area) return two_taps ? growing_area(index) : covered_area(index);
    // The centre, (index + 1/2) · from/to − 1/2, is moved up by one to keep the division positive.
    const std::int64_t centre = (2 * std::int64_t{index} + 1) * from + to;
    const std::int64_t unit = 2 * std::int64_t{to};
    const std::int64_t whole = centre / unit;
    return interpolation_taps(filter, static_cast<int>(whole) - 1,
                              share(centre - whole * unit, unit));
  }
  /// What the weights of one pixel's taps add up to.
  [[nodiscard]] double total_weight() const {
    return filter == ResizeFilter::area && !two_taps ? static_cast<double>(from) / to : 1;
  }
  [[nodiscard]] int most_taps() const {
    return total_weight() > 1 ? divide_up(from, to) + 1 : taps(0).count;
  }

  /// So many pixels of the input make so many of the output. That is the ratio of their sides,
  /// unless a scale was given: OpenCV then rounds the size, and not the positions.
  int from;
  int to;
  int length;  ///< Of the input.
  ResizeFilter filter;
  bool two_taps;  ///< OpenCV's rule for `area` when either axis grows.
  NearestStep step{from, to};

 private:
  static WL_HD float share(std::int64_t part, std::int64_t whole) {
    return static_cast<float>(part) / static_cast<float>(whole);
  }

  [[nodiscard]] WL_HD Taps growing_area(int index) const {
    const std::int64_t first = std::int64_t{index} * from / to;
    const std::int64_t past = (std::int64_t{index} + 1) * from - (first + 1) * to;
    return interpolation_taps(ResizeFilter::linear, static_cast<int>(first),
                              past <= 0 ? 0 : share(past % from, from));
  }

  [[nodiscard]] WL_HD Taps covered_area(int index) const {
    const std::int64_t start = std::int64_t{index} * from;
    const std::int64_t end = std::min(start + from, std::int64_t{length} * to);
    const std::int64_t first = start / to;
    const std::int64_t last = (end - 1) / to;
    Taps taps{
        static_cast<int>(first), static_cast<int>(last - first + 1), {1, 1, 1, 1, 1, 1, 1, 1}, 1};
    taps.weights[0] = share((first + 1) * to - start, to);
    taps.weights[taps.count <= Taps::most_weights ? taps.count - 1 : 1] =
        share(end - std::max(last * to, start), to);
    if (end - start < from) {
      // The last pixel overhangs the input, and is the mean of what it does cover.
      taps.inner = share(from, end - start);
      for (float& weight : taps.weights) weight *= taps.inner;
    }
    return taps;
  }
};

struct Resize {
  /// OpenCV keeps positions in floats, and drops slivers under 1/1000 of a pixel.
  static constexpr Tolerance cpu_tolerance{.levels = 1, .deep = 1. / 255};

  static Operation declare() {
    const auto side = [](std::string_view name) {
      return Parameter{.name = name,
                       .help = "With only one side given, the other keeps the aspect",
                       .kind = ParameterKind::integer,
                       .range = {1, 16e6},
                       .usual = {16, 8000},
                       .unit = in_pixels};
    };
    return {
        .name = "resize",
        .group = Group::geometry,
        .help = "Changes the size",
        .meaning =
            "OpenCV's resize, with exact coordinates; scale is its fx and fy. Only area "
            "averages all that it shrinks. "
            "Colour is weighted by alpha.",
        .parameters = {side("width"),
                       side("height"),
                       {.name = "long-edge",
                        .help =
                            "The most that the longer side may be; a smaller image stays as it is",
                        .kind = ParameterKind::integer,
                        .range = {1, 16e6},
                        .usual = {16, 8000},
                        .unit = in_pixels,
                        .excludes = {"width", "height", "scale"}},
                       {.name = "scale",
                        .help = "A factor on both sides",
                        .range = {0.0001, 1000},
                        .usual = {0.05, 2},
                        .excludes = {"width", "height"}},
                       {.name = "filter",
                        .help = "auto is area along an axis that shrinks, and cubic along "
                                "one that grows",
                        .kind = ParameterKind::choice,
                        .initial = "auto",
                        .choices = {"nearest", "linear", "cubic", "lanczos", "area", "auto"}}},
        .starter = "scale=0.5",
        .precision = Precision::carried,
        .tolerance = rounded,
        .cpu_tolerance = cpu_tolerance};
  }

  static void lower(const Step& step, auto& stages) {
    const Size from = stages.size();
    double scale = 0;
    if (step.has("scale")) {
      scale = step.number("scale");
    } else if (step.has("width")) {
      scale = step.number("width") / from.width;
    } else if (step.has("height")) {
      scale = step.number("height") / from.height;
    } else if (step.has("long-edge")) {
      scale = std::min(step.number("long-edge") / std::max(from.width, from.height), 1.);
    } else {
      throw Error("it has no size; give long-edge, width, height or scale");
    }
    const auto side = [&](std::string_view name, int length) {
      return step.has(name) ? step.number(name) : std::max(std::rint(length * scale), 1.);
    };
    const Size size =
        checked_size(side("width", from.width), side("height", from.height), "the result");
    const bool by_scale = step.has("scale") && std::min(from.width, from.height) * scale > 0.5;
    const Ratio ratio = by_scale ? ratio_of(scale) : Ratio{};
    add(size, by_scale ? std::array{ratio, ratio} : ratios(from, size),
        step.choice<ResizeFilter>("filter"), false, stages);
  }

  /// For a second image.
  static void stretch(Size size, auto& stages) {
    add(size, ratios(stages.size(), size), ResizeFilter::automatic, true, stages);
  }

  struct Ratio {
    int from;
    int to;
  };

  static std::array<Ratio, 2> ratios(Size from, Size to) {
    return {{{from.width, to.width}, {from.height, to.height}}};
  }

  /// The simplest fraction that is this double, or else the nearest whose terms stay small, by
  /// continued fractions. So 0.3 is 10 to 3 exactly.
  static Ratio ratio_of(double scale) {
    constexpr double largest_term = 1 << 26;
    std::array<double, 2> to = {1, std::floor(scale)};
    std::array<double, 2> from = {0, 1};
    for (long double rest = scale - to[1]; rest > 0 && to[1] / from[1] != scale;) {
      const auto term = static_cast<double>(std::floor(1 / rest));
      if (std::max(term * to[1] + to[0], term * from[1] + from[0]) > largest_term) break;
      to = {to[1], term * to[1] + to[0]};
      from = {from[1], term * from[1] + from[0]};
      rest = 1 / rest - term;
    }
    return {static_cast<int>(from[1]), static_cast<int>(to[1])};
  }

  static void add(Size size, std::array<Ratio, 2> by, ResizeFilter filter, bool to_the_bit,
                  auto& stages) {
    const Size from = stages.size();
    if (size == from) return;
    const bool grows = by[0].to > by[0].from || by[1].to > by[1].from;
    const auto axis = [&](Ratio ratio, int length) -> ResizeAxis {
      if (filter != ResizeFilter::automatic) return {ratio.from, ratio.to, length, filter, grows};
      const bool cubic = grows && ratio.to >= ratio.from;
      return {ratio.from, ratio.to, length, cubic ? ResizeFilter::cubic : ResizeFilter::area,
              false};
    };
    Resize resize{axis(by[0], from.width), axis(by[1], from.height), 1,
                  stages.format().alpha && filter != ResizeFilter::nearest, to_the_bit};
    resize.scale =
        static_cast<float>(1 / (resize.across.total_weight() * resize.down.total_weight()));
    stages.add(resize, Shape{size, stages.format()});
  }

  [[nodiscard]] Rect needs(Rect region) const {
    const Taps right = across.taps(region.right() - 1);
    const Taps bottom = down.taps(region.bottom() - 1);
    return Rect::between(across.taps(region.x).first, down.taps(region.y).first,
                         right.first + right.count, bottom.first + bottom.count);
  }
  [[nodiscard]] double cost() const { return 2. * across.most_taps() * down.most_taps(); }

  /// The pixel for a sum over both axes' taps.
  [[nodiscard]] WL_HD Pixel finish(Pixel sum) const {
    const Pixel mean = add_weighted({}, scale, sum);
    return by_alpha ? unpremultiplied(mean) : mean;
  }

  void define(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    const Rect region = output.window;
    std::vector<Taps> columns;
    for (int x = region.x; x < region.right(); ++x) columns.push_back(across.taps(x));
    for (int y = region.y; y < region.bottom(); ++y) {
      const Taps rows = down.taps(y);
      for (int x = region.x; x < region.right(); ++x) {
        const auto row = [&](int at) {
          return sum_across(source, columns[x - region.x], at, by_alpha);
        };
        store_pixel(output, x, y, finish(sum_down(rows, row)));
      }
    }
  }

  static constexpr Border border = Border::replicate;
  ResizeAxis across;
  ResizeAxis down;
  float scale;  ///< Turns the sum of the taps into their mean.
  bool by_alpha;
  /// Set for a second image, whose step promises the same bits on every backend.
  bool to_the_bit = false;
};

}  // namespace warplight
