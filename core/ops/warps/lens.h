#pragma once

#include "core/ops/approximate.h"
#include "core/ops/definition.h"
#include "core/ops/interpolation.h"

namespace warplight {

/// Undoes a lens's distortion, colour fringes and vignetting, and a camera's tilt, in one
/// resampling of linear light. It needs no doubles.
struct Lens {
  struct Place {
    float x, y;
  };
  /// Where each colour of a result's pixel lies in the image, and what its light is multiplied by.
  struct Origin {
    Place red, green, blue;
    float gain;
  };

  static Operation declare();
  static void lower(const Step& step, Lowering& stages);
  static Lens of(const Step& step, const Shape& shape);

  [[nodiscard]] WL_HD Origin origin_of(float x, float y) const {
    const float across = (x - centre.x) * per_pixel;
    const float down = (y - centre.y) * per_pixel;
    const float depth = fmaf(keystone.x, across, fmaf(keystone.y, down, 1));
    const float r = sqrtf(fmaf(across, across, down * down)) / depth;
    const float bent = polynomial(distortion, r) * fmaf(barrel, r * r, 1);
    const float taken = r * bent;
    const auto place = [&](float scale) {
      const float to_pixels = scale * bent * radius / depth;
      return Place{clamp_to(fmaf(across, to_pixels, centre.x), -1, 2 * centre.x + 1),
                   clamp_to(fmaf(down, to_pixels, centre.y), -1, 2 * centre.y + 1)};
    };
    constexpr float darkest = 1.F / 32;
    const float squared = smaller(taken * taken, 1);
    return {place(polynomial(red, taken)), place(1), place(polynomial(blue, taken)),
            power_of_two(corner_stops * squared) / larger(polynomial(falloff, squared), darkest)};
  }
  [[nodiscard]] WL_HD bool is_in_image(Place place) const {
    return fabsf(place.x - centre.x) <= centre.x + 0.5F &&
           fabsf(place.y - centre.y) <= centre.y + 0.5F;
  }

  [[nodiscard]] Rect needs(Rect region) const;
  [[nodiscard]] double cost() const { return !bends ? 20 : has_fringes ? 200 : 90; }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    return by_alpha ? corrected<true>(source, x, y) : corrected<false>(source, x, y);
  }
  template <bool ByAlpha, class Source>
  [[nodiscard]] WL_HD Pixel corrected(const Source& source, int x, int y) const {
    const Origin origin = origin_of(static_cast<float>(x), static_cast<float>(y));
    if (bends && !is_in_image(origin.green)) return {.a = ByAlpha ? 0.F : 1.F};
    Pixel light = bends ? sample<ByAlpha>(source, origin.green) : source(x, y);
    if (has_fringes) {
      // A clear place has no colour to give.
      if (const Pixel there = sample<ByAlpha>(source, origin.red); there.a > 0) light.r = there.r;
      if (const Pixel there = sample<ByAlpha>(source, origin.blue); there.a > 0) light.b = there.b;
    }
    return light.map([&](float value) { return value * origin.gain; });
  }

  static constexpr Border border = Border::replicate;
  Place centre;
  float radius;     ///< Half the diagonal, which is the unit of the polynomials.
  float per_pixel;  ///< Of the result, in that unit.
  Place keystone;
  std::array<float, 5> distortion;
  float barrel;
  std::array<float, 3> red, blue;
  std::array<float, 4> falloff;
  float corner_stops;
  bool bends;
  bool has_fringes;
  bool by_alpha;

 private:
  template <std::size_t Count>
  static WL_HD float polynomial(const std::array<float, Count>& terms, float x) {
    float sum = 0;
    WL_UNROLL
    for (std::size_t i = 1; i <= Count; ++i) sum = fmaf(sum, x, terms[Count - i]);
    return sum;
  }

  /// A cubic of `at(0)` to `at(3)`, held to the lesser of the middle two. In linear light it would
  /// otherwise draw a black line round everything bright.
  template <class At>
  static WL_HD Pixel cubic(const Taps& taps, At at) {
    const Pixel before = at(1);
    const Pixel after = at(2);
    Pixel sum = add_weighted({}, taps.weights[0], at(0));
    sum = add_weighted(sum, taps.weights[1], before);
    sum = add_weighted(sum, taps.weights[2], after);
    sum = add_weighted(sum, taps.weights[3], at(3));
    const auto held = [&](int i) {
      return larger(sum.channel(i), smaller(before.channel(i), after.channel(i)));
    };
    return {held(0), held(1), held(2), held(3)};
  }

  template <bool ByAlpha, class Source>
  static WL_HD Pixel sample(const Source& source, Place place) {
    const auto taps = [](float along) {
      return interpolation_taps(ResizeFilter::cubic, static_cast<int>(floorf(along)),
                                along - floorf(along));
    };
    const Taps across = taps(place.x);
    const Taps down = taps(place.y);
    const Pixel sum = cubic(down, [&](int row) {
      return cubic(across, [&](int column) {
        const Pixel read = source(across.first + column, down.first + row);
        return ByAlpha ? premultiplied(read) : read;
      });
    });
    return ByAlpha ? unpremultiplied(sum) : Pixel{sum.r, sum.g, sum.b, 1};
  }
};

}  // namespace warplight
