#pragma once

#include "core/ops/convert_colours.h"
#include "core/ops/raw/bayer.h"
#include "core/ops/raw/highlights.h"
#include "core/ops/raw/kriging.h"

// From a sensor's mosaic to linear sRGB in one filter: levels, white balance, hot pixels,
// highlights, demosaicing and the camera's matrix.
//
// It is written once, as stages on a tile, which a CPU holds in its cache and a GPU in shared
// memory. A tile has float planes of one `pitch`, and these ways to fill them:
//   load(plane)                           the balanced values, as far as the filter reaches
//   each(margin, f(i, x, y))              every place, up to `margin` past the tile
//   each_of_a_phase(margin, f(is, x, y))  the same, in arrays that lie in the pattern as x, y does
//   each_off_green(margin, f(i))          those that Bayer's pattern makes red or blue, or more
//   give(f(i, x, y))                      the tile's own pixels, from the colours that `f` returns
// A stage sees all that earlier ones wrote, and reads nothing that it writes itself.
namespace warplight {

struct DevelopMosaic {
  enum class Method : std::uint8_t { monochrome, bayer, bayer_fast, x_trans, x_trans_fast };
  using XTrans = Kriging<3, 4>;
  using XTransFast = Kriging<2, 1>;

  /// How far the search for a hot pixel looks.
  static constexpr int mending_reach = 2;

  /// Calls `function.template operator()<Kind>()` with the type of its method.
  template <class Function>
  [[nodiscard]] decltype(auto) with_method(Function function) const {
    if (method == Method::bayer) return function.template operator()<GradientWeighted>();
    if (method == Method::bayer_fast) return function.template operator()<GradientCorrected>();
    if (method == Method::x_trans) return function.template operator()<XTrans>();
    if (method == Method::x_trans_fast) return function.template operator()<XTransFast>();
    return function.template operator()<WithoutFilters>();
  }

  [[nodiscard]] Rect needs(Rect region) const {
    // One more, for what stands in past the edge.
    const int reach = with_method([&]<class Kind>() { return Kind::reach; }) + mending_reach + 1;
    return region.grown(reach, reach);
  }
  [[nodiscard]] double cost() const {
    return 30 + with_method([&]<class Kind>() { return Kind::cost; });
  }
  void define(const Rows& input, const Rows& output) const;

  [[nodiscard]] WL_HD float balanced(float value, int colour) const {
    return (value - black.channel(colour)) * gains.channel(colour);
  }

  /// The value at any place. Past the edge it is that of its colour nearest to the mirror image. A
  /// tile that overhangs its region asks for places that nobody needs, which stay in the window.
  [[nodiscard]] WL_HD float value_at(const Rows& rows, int x, int y) const {
    const Size size = rows.shape.size;
    if (!Rect::of(size).contains(x, y)) {
      const int colour = pattern.at(x, y);
      x = border_index(x, size.width, Border::reflect101);
      y = border_index(y, size.height, Border::reflect101);
      const int left = std::max(std::min(x - 1, size.width - 3), 0);
      const int top = std::max(std::min(y - 1, size.height - 3), 0);
      // The sides of the 3×3 come before its corners.
      for (int i = 1; i < 19 && pattern.at(x, y) != colour; i += 2) {
        x = left + i % 9 % 3;
        y = top + i % 9 / 3;
      }
    }
    const Rect window = rows.window;
    return *rows.at<const std::uint16_t>(std::clamp(x, window.x, window.right() - 1),
                                         std::clamp(y, window.y, window.bottom() - 1));
  }

  template <class Kind, class Tile>
  WL_HD void run(const Tile& tile) const {
    constexpr int down = Tile::pitch;
    float* light = tile.plane(1);
    float* mosaic = tile.plane(0);
    tile.load(light);
    // The first stage is quick and has no branch. It marks the few samples that need more.
    constexpr float marked = -1e30F;
    const float least_clipped = least_colour(highlights.clipped);
    const float ceiling = highlights.ceiling;
    const float margin = hot_margin;
    tile.each(Kind::reach, [=](int i, int /*x*/, int /*y*/) {
      const auto pair = [=](int step) { return larger(light[i - step], light[i + step]); };
      const float around =
          larger(larger(pair(1), pair(down)), larger(pair(down - 1), pair(down + 1)));
      const float own = light[i];
      const float plain = compressed(smaller(own, ceiling));
      mosaic[i] = own >= smaller(fmaf(hot_ratio, larger(around, 0), margin), least_clipped) ? marked
                                                                                            : plain;
    });
    tile.each(Kind::reach, [&](int i, int x, int y) {
      if (mosaic[i] == marked)
        mosaic[i] = compressed(smaller(mended<Kind::period, down>(light + i, x, y), ceiling));
    });
    Kind::run(tile);
  }

  /// From a method's colours to the result.
  [[nodiscard]] WL_HD Pixel finish(Pixel colours) const {
    colours.a = 1;
    return to_srgb(
        colours.map([](float value) { return value * (fabsf(value) + 2 * root_of_toe); }), {});
  }

  Method method;
  FilterPattern pattern;
  Pixel black;
  Pixel gains;  ///< They make white 1 in green.
  Highlights highlights;
  /// A hot pixel has this much more than `hot_ratio` times the light of any near it.
  float hot_margin;
  ChangePrimaries to_srgb;
  const float* constants = nullptr;
  std::size_t constant_count = 0;

 private:
  static constexpr float hot_ratio = 2;
  static constexpr float root_of_toe = 0.045F;

  /// Methods work on about the square root of the light. An error then shows alike in dark and
  /// light parts, and an edge between colours rings less. Noise below black keeps its sign.
  static WL_HD float compressed(float light) {
    return copysignf(square_root(fabsf(light) + root_of_toe * root_of_toe) - root_of_toe, light);
  }

  template <int Period, int Pitch>
  [[nodiscard]] WL_HD float mended(const float* light, int x, int y) const {
    const int own = pattern.at<Period>(x, y);
    float most = 0;
    for (int dy = -mending_reach; dy <= mending_reach; ++dy) {
      for (int dx = -mending_reach; dx <= mending_reach; ++dx)
        most = dx == 0 && dy == 0 ? most : larger(most, light[dy * Pitch + dx]);
      if (*light < fmaf(hot_ratio, most, hot_margin))
        return *light < highlights.clipped.channel(own) ? *light
                                                        : rebuilt<Period, Pitch>(light, x, y);
    }
    float sum = 0;
    float count = 0;
    for (int i = 0; i < 25; ++i) {
      const int dx = i % 5 - mending_reach;
      const int dy = i / 5 - mending_reach;
      if ((dx == 0 && dy == 0) || pattern.at<Period>(x + dx, y + dy) != own) continue;
      sum += light[dy * Pitch + dx];
      ++count;
    }
    return sum / larger(count, 1);
  }

  /// From the mean of each colour in the 3×3, so that no clipped sample reaches the demosaicing.
  template <int Period, int Pitch>
  [[nodiscard]] WL_HD float rebuilt(const float* light, int x, int y) const {
    Pixel sums;
    Pixel counts;
    int is_clipped = 0;
    for (int i = 0; i < 9; ++i) {
      const int colour = pattern.at<Period>(x + i % 3 - 1, y + i / 3 - 1);
      const float value = light[(i / 3 - 1) * Pitch + i % 3 - 1];
      const Pixel unit{colour == 0 ? 1.F : 0.F, colour == 1 ? 1.F : 0.F, colour == 2 ? 1.F : 0.F};
      sums = add_weighted(sums, value, unit);
      counts = add_weighted(counts, 1, unit);
      is_clipped |= value >= highlights.clipped.channel(colour) ? 1 << colour : 0;
    }
    const Pixel means =
        sums.map(counts, [](float sum, float count) { return sum / larger(count, 1); });
    return larger(*light, Highlights::rebuilt(means, is_clipped).channel(pattern.at<Period>(x, y)));
  }
};

/// What a CPU's tile and a GPU's share.
template <class Kind, int Width, int Height>
struct MosaicTile {
  static constexpr Size size{Width, Height};
  static constexpr int reach = Kind::reach + DevelopMosaic::mending_reach;
  static constexpr int pitch = Width + 2 * reach;
  static constexpr int plane_floats = pitch * (Height + 2 * reach);
  static constexpr std::size_t floats = std::size_t{Kind::planes} * plane_floats;

  [[nodiscard]] WL_HD float* plane(int index) const {
    return planes + std::ptrdiff_t{index} * plane_floats;
  }
  /// Of a place in each plane.
  [[nodiscard]] WL_HD int index(int x, int y) const {
    return (y - area.y + reach) * pitch + (x - area.x + reach);
  }
  [[nodiscard]] WL_HD int colour(int x, int y) const { return pattern.at<Kind::period>(x, y); }
  /// For Bayer's pattern.
  [[nodiscard]] WL_HD bool is_green(int x, int y) const {
    return ((x + y + (colour(0, 0) & 1)) & 1) != 0;
  }
  [[nodiscard]] WL_HD const float* weights() const { return constants; }

  float* planes;
  Rect area;
  FilterPattern pattern;
  const float* constants;
};

}  // namespace warplight
