#pragma once

#include "core/image/colour.h"
#include "core/ops/approximate.h"

// Methods of demosaicing for Bayer's pattern, and for a sensor with no colour filters. Each is
// written for a tile, as core/ops/raw/mosaic.h describes.
namespace warplight {

struct WithoutFilters {
  static constexpr int period = 2;
  static constexpr int reach = 0;
  static constexpr int planes = 2;
  static constexpr double cost = 0;

  template <class Tile>
  static WL_HD void run(const Tile& tile) {
    const float* mosaic = tile.plane(0);
    tile.give([=](int i, int /*x*/, int /*y*/) { return Pixel{}.with_gray(mosaic[i]); });
  }
};

/// From the colour that shares a sample's row with green, green, and the third.
template <class Tile>
WL_HD Pixel by_rows(const Tile& tile, int y, float of_row, float green, float other) {
  const bool red_row = tile.colour(0, y) + tile.colour(1, y) == 1;
  return {red_row ? of_row : other, green, red_row ? other : of_row};
}

/// The 5×5 filters of Malvar, He and Cutler, "High-quality linear interpolation for demosaicing of
/// Bayer-patterned color images" (2004).
struct GradientCorrected {
  static constexpr int period = 2;
  static constexpr int reach = 2;
  static constexpr int planes = 2;
  static constexpr double cost = 12;

  template <class Tile>
  static WL_HD void run(const Tile& tile) {
    constexpr int down = Tile::pitch;
    const float* mosaic = tile.plane(0);
    tile.give([&](int i, int x, int y) {
      const auto pair = [&](int step) { return mosaic[i - step] + mosaic[i + step]; };
      const float own = mosaic[i];
      const float corners = pair(down - 1) + pair(down + 1);
      const float far = pair(2) + pair(2 * down);
      const auto along = [&](int step, int across) {
        return (5 * own + 4 * pair(step) - pair(2 * step) - corners + pair(2 * across) / 2) / 8;
      };
      const float beside = along(1, down);
      const float upright = along(down, 1);
      const float green = (4 * own + 2 * (pair(1) + pair(down)) - far) / 8;
      const float opposite = (6 * own + 2 * corners - 1.5F * far) / 8;
      const bool on_green = tile.is_green(x, y);
      return by_rows(tile, y, on_green ? beside : own, on_green ? own : green,
                     on_green ? upright : opposite);
    });
  }
};

/// After Pekkucuksen and Altunbasak, "Gradient based threshold free color filter array
/// interpolation" (2010). What green exceeds the other colours by is estimated along rows and along
/// columns, and each of four directions counts for more the less that changes along it. Its windows
/// are smaller than the paper's, which suits strong colours, and red and blue follow edges too.
struct GradientWeighted {
  static constexpr int period = 2;
  static constexpr int reach = 7;
  static constexpr int planes = 6;
  static constexpr double cost = 90;

  template <class Tile>
  static WL_HD void run(const Tile& tile) {
    constexpr int down = Tile::pitch;
    const float* mosaic = tile.plane(0);
    float* along_row = tile.plane(1);
    float* along_column = tile.plane(2);
    tile.each(5, [&](int i, int x, int y) {
      const float sign = tile.is_green(x, y) ? 1 : -1;
      along_row[i] = sign * excess(mosaic + i, 1);
      along_column[i] = sign * excess(mosaic + i, down);
    });
    float* row_change = tile.plane(3);
    float* column_change = tile.plane(4);
    tile.each(4, [&](int i, int /*x*/, int /*y*/) {
      row_change[i] = change(along_row + i, mosaic + i, 1, down);
      column_change[i] = change(along_column + i, mosaic + i, down, 1);
    });
    // At a red or blue sample, green less that colour, and then green less the opposite one.
    float* own = tile.plane(5);
    tile.each_off_green(2, [&](int i) {
      const auto to_row = [&](int step) { return along_row[i] + along_row[i + step]; };
      const auto to_column = [&](int step) { return along_column[i] + along_column[i + step]; };
      own[i] = Directions(row_change + i, column_change + i, down)
                   .mean(to_row(-1), to_row(1), to_column(-down), to_column(down)) /
               2;
    });
    float* opposite = tile.plane(1);
    tile.each_off_green(1, [&](int i) { opposite[i] = from_corners(own + i, mosaic + i, down); });
    tile.give([&](int i, int x, int y) {
      const Directions directions(row_change + i, column_change + i, down);
      const auto around = [&](const float* in_row, const float* in_column) {
        return directions.mean(in_row[i - 1], in_row[i + 1], in_column[i - down],
                               in_column[i + down]);
      };
      const bool on_green = tile.is_green(x, y);
      const float sample = mosaic[i];
      const float green = sample + own[i];
      const float of_row = sample - around(own, opposite);
      const float of_column = sample - around(opposite, own);
      const float third = green - opposite[i];
      return by_rows(tile, y, on_green ? of_row : sample, on_green ? sample : green,
                     on_green ? of_column : third);
    });
  }

 private:
  /// The weights of left, right, up and down.
  struct Directions {
    WL_HD Directions(const float* row_change, const float* column_change, int pitch)
        : left(weight(row_change, -1)),
          right(weight(row_change, 1)),
          up(weight(column_change, -pitch)),
          down(weight(column_change, pitch)),
          per_sum(reciprocal((left + right) + (up + down))) {}

    static WL_HD float weight(const float* change, int step) {
      constexpr float flat = 2e-3F;
      const float sum = (change[0] + flat) + (change[step] + change[step + step]);
      return reciprocal((sum * sum) * (sum * sum));
    }
    [[nodiscard]] WL_HD float mean(float a, float b, float c, float d) const {
      return fmaf(left, a, fmaf(right, b, fmaf(up, c, down * d))) * per_sum;
    }

    float left, right, up, down, per_sum;
  };

  /// A sample less the other colour of its row or column there, as Hamilton and Adams estimate it.
  static WL_HD float excess(const float* at, int step) {
    return fmaf(0.2F, at[-step - step] + at[step + step],
                fmaf(-0.5F, at[-step] + at[step], 0.6F * *at));
  }

  static WL_HD float change(const float* excesses, const float* mosaic, int step, int across) {
    const auto rise = [=](const float* at) { return fabsf(at[step] - at[-step]); };
    return fmaf(1.5F, rise(mosaic),
                rise(excesses - across) + rise(excesses) + rise(excesses + across));
  }

  static WL_HD float from_corners(const float* own, const float* mosaic, int down) {
    const auto roughness = [&](int step) {
      constexpr float flat = 0.01F;
      const auto green = [&](int place) { return mosaic[place] + own[place]; };
      const float sum = fabsf(own[step] - own[-step]) + flat +
                        fabsf(fmaf(-2, green(0), green(step) + green(-step)));
      return sum * sum;
    };
    const float falling = roughness(down + 1);
    const float rising = roughness(down - 1);
    return fmaf(rising, own[down + 1] + own[-down - 1], falling * (own[down - 1] + own[1 - down])) *
           reciprocal(2 * (falling + rising));
  }
};

}  // namespace warplight
