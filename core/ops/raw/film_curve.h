#pragma once

#include "core/ops/approximate.h"
#include "core/ops/definition.h"

// What makes a picture of a scene's light. It deepens the shadows, keeps middle gray, and bends the
// stop above white into the scale. It works on floats under the sRGB curve, and rises everywhere,
// so it can be undone for a step that works on the light. `Lowering` adds both ways.
namespace warplight {

/// x (a x + b) / (c x² + d x + 1) from black to `white`, and straight beyond them.
struct FilmCurve {
  static constexpr float a = 0.9094F;
  static constexpr float b = 0.5F;
  static constexpr float c = 1.2967F;
  static constexpr float d = -0.773F;
  static constexpr float white = 1.3F;
  static constexpr float slope_above_white = 0.12F;

  static constexpr int cost = 14;
  static constexpr bool not_for_bytes = true;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    const float x = clamp_to(value, 0, white);
    const float curved = x * fmaf(a, x, b) * reciprocal(fmaf(x, fmaf(c, x, d), 1));
    return fmaf(value - x, value < 0 ? b : slope_above_white, curved);
  }
};

struct UndoFilmCurve {
  static constexpr int cost = 20;
  static constexpr bool not_for_bytes = true;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    using Film = FilmCurve;
    const float y = clamp_to(value, 0, 1);
    const float linear = fmaf(-Film::d, y, Film::b);
    const float x =
        2 * y *
        reciprocal(linear + square_root(fmaf(4 * y, fmaf(-Film::c, y, Film::a), linear * linear)));
    return fmaf(value - y, value < 0 ? 1 / Film::b : 1 / Film::slope_above_white, x);
  }
};

}  // namespace warplight
