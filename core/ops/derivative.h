#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Gradient {
  float x;
  float y;
};

/// The unscaled 3×3 Sobel of gray, positive where it is lighter to the right or below.
template <class Source>
WL_HD Gradient sobel_at(const Source& source, int x, int y) {
  const auto at = [&](int dx, int dy) { return source(x + dx, y + dy).r; };
  const float falling = at(1, 1) - at(-1, -1);
  const float rising = at(1, -1) - at(-1, 1);
  return {fmaf(2, at(1, 0) - at(-1, 0), falling + rising),
          fmaf(2, at(0, 1) - at(0, -1), falling - rising)};
}

template <class Source>
WL_HD Gradient scharr_at(const Source& source, int x, int y) {
  const auto at = [&](int dx, int dy) { return source(x + dx, y + dy).r; };
  const float falling = at(1, 1) - at(-1, -1);
  const float rising = at(1, -1) - at(-1, 1);
  return {fmaf(10, at(1, 0) - at(-1, 0), 3 * (falling + rising)),
          fmaf(10, at(0, 1) - at(0, -1), 3 * (falling - rising))};
}

struct Derivative {
  /// The first three are in the order of `sobel`'s choices.
  enum class Output : std::uint8_t { magnitude, x, y, laplacian };

  [[nodiscard]] static Rect needs(Rect region) { return region.grown(1, 1); }
  [[nodiscard]] static double cost() { return 16; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    const Pixel centre = source(x, y);
    if (output == Output::laplacian) {
      const float around =
          (source(x - 1, y).r + source(x + 1, y).r) + (source(x, y - 1).r + source(x, y + 1).r);
      return centre.with_gray(fabsf(fmaf(-4, centre.r, around)));
    }
    const Gradient slope = is_scharr ? scharr_at(source, x, y) : sobel_at(source, x, y);
    if (output != Output::magnitude)
      return centre.with_gray(output == Output::x ? slope.x : slope.y);
    return centre.with_gray(sqrtf(fmaf(slope.x, slope.x, slope.y * slope.y)));
  }

  Output output;
  Border border;
  bool is_scharr = false;
};

struct Sobel {
  static Operation declare() {
    return {.name = "sobel",
            .group = Group::neighbourhood,
            .help = "Shows how steeply the brightness changes",
            .meaning =
                "Of gray: [−1 0 1] by [1 2 1], unscaled. x and y are signed, so they clamp unless "
                "the image is float.",
            .parameters = {{.name = "output",
                            .help = "The Euclidean magnitude, or one direction",
                            .kind = ParameterKind::choice,
                            .initial = "magnitude",
                            .choices = {"magnitude", "x", "y"}},
                           border_parameter("reflect101")},
            .sees = Sees::data,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages, bool is_scharr = false) {
    stages.need_gray();
    stages.add(Derivative{step.choice<Derivative::Output>("output"), step.choice<Border>("border"),
                          is_scharr});
  }
};

struct Scharr {
  static Operation declare() {
    Operation operation = Sobel::declare();
    operation.name = "scharr";
    operation.help = "Shows the slope as sobel does, more evenly in all directions";
    operation.meaning =
        "Of gray: [−1 0 1] by [3 10 3], unscaled. x and y are signed, so they clamp unless the "
        "image is float.";
    return operation;
  }
  static void lower(const Step& step, auto& stages) { Sobel::lower(step, stages, true); }
};

struct Laplacian {
  static Operation declare() {
    return {
        .name = "laplacian",
        .group = Group::neighbourhood,
        .help = "Shows fine lines and points",
        .meaning =
            "Of gray: the absolute value of the four neighbours' sum less four times the pixel.",
        .parameters = {border_parameter("reflect101")},
        .sees = Sees::data,
        .tolerance = exact_on_integers};
  }
  static void lower(const Step& step, auto& stages) {
    stages.need_gray();
    stages.add(Derivative{Derivative::Output::laplacian, step.choice<Border>("border")});
  }
};

}  // namespace warplight
