#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Lut {
  static Operation declare() {
    return {.name = "lut",
            .group = Group::colour,
            .help = "Applies a colour look-up table",
            .meaning =
                "A 1D table is interpolated linearly, and a 3D table tetrahedrally. Input outside "
                "the table's domain is held at its edge. Where the table keeps white, what lies "
                "above that is added again, and likewise below black.",
            .parameters = {{.name = "file", .help = "The table", .kind = ParameterKind::cube_file}},
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    apply(step.file("file"), stages.format().in_colour(), stages);
  }

  static void apply(const File& file, Format output, auto& stages) {
    const FileContent& cube = *file.content;
    const Size size = cube.image.shape().size;
    const int points = size.width / 3;
    const auto last = static_cast<float>(points - 1);
    const float full = stages.format().full();
    const Pixel scale = cube.domain_high.map(
        cube.domain_low, [=](float end, float start) { return last / (end - start) / full; });
    const auto keeps = [&](int point, int row, Pixel input) {
      constexpr float a_few_levels = 0.02F;
      const float* entry = cube.image.rows().at<const float>(3 * point, row);
      return std::ranges::all_of(std::array{0, 1, 2}, [&](int c) {
        return std::abs(entry[c] - input.channel(c)) < a_few_levels;
      });
    };
    stages.add(Lut{cube.domain_low.map([=](float start) { return start * full; }), scale, full,
                   points, size.height > 1, keeps(0, 0, cube.domain_low),
                   keeps(points - 1, size.height - 1, cube.domain_high)},
               output, Given{.images = {stages.source_of(cube, true)}});
  }

  [[nodiscard]] Rect table_needs(Rect /*region*/) const {
    return {0, 0, 3 * points, three_dimensions ? points * points : 1};
  }

  static constexpr int cost = 70;
  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const auto last = static_cast<float>(points - 1);
    const Pixel wanted = pixel.map(low, [](float v, float edge) { return v - edge; })
                             .map(scale, [](float v, float factor) { return v * factor; });
    const Pixel place = wanted.map([=](float v) { return clamp_to(v, 0, last); });
    const Pixel cell = place.map([=](float v) { return clamp_to(floorf(v), 0, last - 1); });
    const Pixel past = place.map(cell, [](float v, float corner) { return v - corner; });
    const Pixel result = three_dimensions ? in_cube(cell, past, site) : on_line(cell, past, site);
    const auto carried_on = [&](int c) {
      const float beyond = wanted.channel(c) - place.channel(c);
      const bool passes = (keeps_white && beyond > 0) || (keeps_black && beyond < 0);
      return fmaf(result.channel(c), full, passes ? beyond / scale.channel(c) : 0);
    };
    return {carried_on(0), carried_on(1), carried_on(2), pixel.a};
  }

  Pixel low;
  Pixel scale;
  float full;
  int points;
  bool three_dimensions;
  bool keeps_black;
  bool keeps_white;

 private:
  static WL_HD Pixel on_line(Pixel cell, Pixel past, const Site& site) {
    const auto along = [&](int channel) {
      const float* entry = site.table.data + 3 * static_cast<int>(cell.channel(channel)) + channel;
      return fmaf(past.channel(channel), entry[3] - entry[0], entry[0]);
    };
    return {along(0), along(1), along(2)};
  }

  /// Walks from the cell's first corner to its last, along the axes by falling fraction.
  [[nodiscard]] WL_HD Pixel in_cube(Pixel cell, Pixel past, const Site& site) const {
    struct Axis {
      float fraction;
      int stride;
    };
    Axis a{past.r, 3};
    Axis b{past.g, site.table.pitch};
    Axis c{past.b, site.table.pitch * points};
    const float* corner = site.table.data + static_cast<int>(cell.r) * a.stride +
                          static_cast<int>(cell.g) * b.stride + static_cast<int>(cell.b) * c.stride;
    const auto order = [](Axis& first, Axis& second) {
      if (first.fraction < second.fraction) std::swap(first, second);
    };
    order(a, b);
    order(b, c);
    order(a, b);
    Pixel sum;
    const auto visit = [&](int stride, float weight) {
      corner += stride;
      sum = add_weighted(sum, weight, {corner[0], corner[1], corner[2]});
    };
    visit(0, 1 - a.fraction);
    visit(a.stride, a.fraction - b.fraction);
    visit(b.stride, b.fraction - c.fraction);
    visit(c.stride, c.fraction);
    return sum;
  }
};

}  // namespace warplight
