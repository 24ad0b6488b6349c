#pragma once

#include "core/ops/interpolation.h"
#include "core/ops/surround.h"

namespace warplight {

/// A place in the input, in 32nds of a pixel, to which OpenCV rounds every warp.
struct WarpPlace {
  static constexpr int fraction_bits = 5;
  static constexpr int one = 1 << fraction_bits;
  /// In pixels. It is outside any image, and its 32nds fit an int with room to spare.
  static constexpr int furthest = 1 << 24;

  /// From pixels. With `whole` it is the nearest pixel. NaN lies far outside.
  template <class Real>
  static WL_HD int rounded(Real place, bool whole) {
    place = place > -furthest ? place : -furthest;
    place = place < furthest ? place : furthest;
    return whole ? one * static_cast<int>(std::rint(place))
                 : static_cast<int>(std::rint(place * one));
  }

  int x;
  int y;
};

/// From a least to a greatest place on one axis, in pixels.
struct Stretch {
  double low = -WarpPlace::furthest;
  double high = WarpPlace::furthest;
};

/// Interpolates the input at the places that a `Map` gives. That has `place(x, y, whole)`, and
/// `extents(region)`, which holds the places of a region.
template <class Map>
struct Warp : Surround {
  [[nodiscard]] Rect needs(Rect region) const {
    // The cubic's two pixels, and one for the rounding of a place.
    constexpr int reach = 3;
    const auto [across, down] = map.extents(region);
    const auto whole = [](double place) {
      return WarpPlace::rounded(place, true) / WarpPlace::one;
    };
    const Rect places = Rect::between(whole(across.low), whole(down.low), whole(across.high) + 1,
                                      whole(down.high) + 1);
    // A kernel may count on two pixels each way, even where all places lie outside.
    return stand_ins(places.grown(reach, reach), size).grown(1, 1);
  }
  [[nodiscard]] double cost() const { return Map::cost + (4 << (2 * static_cast<int>(filter))); }

  [[nodiscard]] WL_HD WarpPlace place(int x, int y) const {
    return map.place(x, y, filter == ResizeFilter::nearest);
  }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    return sample(source, place(x, y));
  }

  template <class Source>
  [[nodiscard]] WL_HD Pixel sample(const Source& source, WarpPlace place) const {
    const auto surrounded = [&](int x, int y) { return read(source, size, x, y); };
    if (filter == ResizeFilter::nearest)
      return surrounded(place.x >> WarpPlace::fraction_bits, place.y >> WarpPlace::fraction_bits);
    const auto taps = [this](int along) {
      return interpolation_taps(
          filter == ResizeFilter::linear ? ResizeFilter::linear : ResizeFilter::cubic,
          along >> WarpPlace::fraction_bits,
          static_cast<float>(along & (WarpPlace::one - 1)) / WarpPlace::one);
    };
    const Taps across = taps(place.x);
    const Pixel sum = sum_down(
        taps(place.y), [&](int row) { return sum_across(surrounded, across, row, by_alpha); });
    return (by_alpha ? unpremultiplied(sum) : sum).map([this](float v) { return v + tie_break; });
  }

  Map map;
  Size size;  ///< Of the input.
  ResizeFilter filter;
  bool by_alpha;
  float tie_break;
};

/// An operation's own parameters, and then those of every warp.
inline std::vector<Parameter> warp_parameters(std::vector<Parameter> parameters) {
  parameters.push_back({.name = "filter",
                        .help = "The interpolation",
                        .kind = ParameterKind::choice,
                        .initial = "linear",
                        .choices = {"nearest", "linear", "cubic"}});
  return Surround::after(std::move(parameters));
}

/// It may first make a gray image colour, for the step's `fill`.
template <class Map>
Warp<Map> warp_of(const Map& map, const Step& step, auto& stages) {
  // OpenCV rounds a half up on 8 bits, where a linear sum is a multiple of 2^-10.
  constexpr float half_a_multiple = 1.F / 2048;
  const Surround surround = Surround::of(step, stages);
  const Format format = stages.format();
  return {surround,      map,
          stages.size(), step.choice<ResizeFilter>("filter"),
          format.alpha,  format.depth == Depth::u8 ? half_a_multiple : 0};
}

template <class Map>
void add_warp(const Map& map, Size size, const Step& step, auto& stages) {
  const Warp<Map> warp = warp_of(map, step, stages);
  stages.add(warp, Shape{size, stages.format()});
}

}  // namespace warplight
