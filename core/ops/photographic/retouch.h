#pragma once

#include "core/ops/masks/lines.h"

namespace warplight {

/// Paints strokes with pixels from elsewhere in the image. After the grid and its lines, the
/// constants hold a `Patch` for each stroke, and then the points of their rims.
struct Retouch : LineGrid {
  struct Patch {
    float dx, dy;                    ///< In whole pixels.
    float rim_start;                 ///< From the first patch. Each point is an x and a y.
    float rim_count;                 ///< 0 copies the pixels as they are.
    float left, top, right, bottom;  ///< Round the stroke and its rim.
  };
  static constexpr int patch_floats = sizeof(Patch) / sizeof(float);

  static std::vector<Parameter> parameters();
  /// Sets it up for a step on an image of that size, and returns its constants.
  Constants bind(const Step& step, Size size, bool heals);
  static void lower(const Step& step, bool heals, auto& stages) {
    if (!step.has("strokes")) return;
    Retouch retouch;
    const Constants numbers = retouch.bind(step, stages.size(), heals);
    stages.add(retouch, Given{numbers});
  }

  [[nodiscard]] Rect needs(Rect region) const;
  [[nodiscard]] double cost() const { return LineGrid::cost() + healing_cost; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    Pixel pixel = source(x, y);
    for_each_stroke(constants, x, y, [&](int stroke, float cover) {
      const float* patch = constants + first_patch + stroke * patch_floats;
      const auto dx = static_cast<int>(patch[0]);
      const auto dy = static_cast<int>(patch[1]);
      // Shepard's interpolation of what the rim differs by. With these weights it is near the
      // membrane that Poisson's equation would give.
      Pixel sum;
      float total = 0;
      const float* point = constants + first_patch + static_cast<int>(patch[2]);
      for (auto count = static_cast<int>(patch[3]); count > 0; --count, point += 2) {
        const float across = point[0] - static_cast<float>(x);
        const float down = point[1] - static_cast<float>(y);
        const float square = fmaf(across, across, fmaf(down, down, 4));
        const float weight = 1 / (square * sqrtf(square));
        const auto column = static_cast<int>(point[0]);
        const auto row = static_cast<int>(point[1]);
        const Pixel difference =
            add_weighted(source(column, row), -1, source(column + dx, row + dy));
        // Only a finite number gives 0 when it is multiplied by 0.
        if (luma(difference) * 0 != 0) continue;
        sum = add_weighted(sum, weight, difference);

        total += weight;
      }
      Pixel taken = source(x + dx, y + dy);
      if (total > 0)
        taken = taken.map(
            sum, [=](float value, float difference) { return value + difference / total; });
      if (cover > 0)
        pixel = cover < 1 ? add_weighted(add_weighted({}, 1 - cover, pixel), cover, taken) : taken;
    });
    return pixel;
  }

  static constexpr Border border = Border::replicate;
  int first_patch = 0;
  int patch_count = 0;
  double healing_cost = 0;  ///< For each pixel of the image, on average.
};

struct Heal {
  static Operation declare() {
    return {.name = "heal",
            .group = Group::retouching,
            .help = "Covers spots with texture from elsewhere, in the light and colour round them",
            .meaning =
                "As clone, and then adds what the picture differs from the source by along the "
                "stroke's rim, interpolated inwards.",
            .parameters = Retouch::parameters(),
            .precision = Precision::carried,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) { Retouch::lower(step, true, stages); }
};

struct Clone {
  static Operation declare() {
    return {.name = "clone",
            .group = Group::retouching,
            .help = "Paints with a copy of another part of the picture",
            .meaning =
                "Each stroke covers as a mask-brush's does, with the step's input from dx and dy "
                "further on, rounded to whole pixels. A stroke may give its own dx, dy, size, "
                "softness and opacity.",
            .parameters = Retouch::parameters(),
            .precision = Precision::carried,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) { Retouch::lower(step, false, stages); }
};

}  // namespace warplight
