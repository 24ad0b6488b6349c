#pragma once

#include "core/image/colour.h"
#include "core/image/sensor.h"
#include "core/ops/approximate.h"
#include "core/plan/node.h"

// Demosaicing for any pattern in which every 3×3 has all three colours, such as X-Trans. Each
// sample gets the best linear estimate of its colour (kriging), under a model in which brightness
// changes faster than colour. The weights follow from the model and the pattern alone.
namespace warplight {

/// The samples that an estimate reads: a square whose corners are cut off if it is wider than 5.
constexpr bool is_kriging_tap(int dx, int dy) { return dx * dx + dy * dy <= 10; }

/// For each place in the pattern and each tap, row by row, the weights of red less green and of
/// blue less green, for each direction.
Constants kriging_weights(const FilterPattern& pattern, int radius, int directions);

/// With one direction, the model has no edges. With four, there is an estimate for an edge that
/// runs each way, and each counts for more the smoother its colour is along that edge.
template <int Radius, int Directions>
struct Kriging {
  static constexpr int period = FilterPattern::side;
  static constexpr int blending = Directions > 1 ? 2 : 0;
  static constexpr int reach = Radius + blending;
  static constexpr int planes = 1 + 2 * Directions + (Directions > 1 ? Directions : 0);
  static constexpr double cost = 30 * Directions * Radius;

  static Constants weights_for(const FilterPattern& pattern) {
    return kriging_weights(pattern, Radius, Directions);
  }

  template <class Tile>
  static WL_HD void run(const Tile& tile) {
    tile.each_of_a_phase(blending,
                         [&](auto places, int x, int y) { estimate(tile, places, x, y); });
    if constexpr (Directions > 1) {
      tile.each(1, [&](int i, int /*x*/, int /*y*/) { measure_roughness(tile, i); });
    }
    tile.give([&](int i, int x, int y) {
      const auto [red, blue] = blended(tile, i);
      const int colour = tile.colour(x, y);
      const float green = tile.plane(0)[i] - (colour == 0 ? red : colour == 2 ? blue : 0);
      return Pixel{green + red, green, green + blue};
    });
  }

 private:
  static constexpr int side = 2 * Radius + 1;
  static constexpr int taps = side * side - (Radius > 2 ? 12 : 0);
  static constexpr int first_roughness = 1 + 2 * Directions;

  /// A device loads them as vectors.
  struct alignas(Directions > 1 ? 16 : 8) Weights {
    std::array<float, std::size_t{2} * Directions> of;
  };

  template <class Tile, std::size_t Count>
  static WL_HD void estimate(const Tile& tile, std::array<int, Count> places, int x, int y) {
    const int cell = FilterPattern::phase(y) * period + FilterPattern::phase(x);
    const auto* weights =
        reinterpret_cast<const Weights*>(tile.weights()) + std::ptrdiff_t{cell} * taps;
    std::array<Weights, Count> sums{};
    WL_UNROLL
    for (int dy = -Radius; dy <= Radius; ++dy) {
      WL_UNROLL
      for (int dx = -Radius; dx <= Radius; ++dx) {
        if (!is_kriging_tap(dx, dy)) continue;
        const Weights tap = *weights++;
        WL_UNROLL
        for (std::size_t n = 0; n < Count; ++n) {
          const float sample = tile.plane(0)[places[n] + dy * Tile::pitch + dx];
          WL_UNROLL
          for (int k = 0; k < 2 * Directions; ++k)
            sums[n].of[k] = fmaf(tap.of[k], sample, sums[n].of[k]);
        }
      }
    }
    WL_UNROLL
    for (std::size_t n = 0; n < Count; ++n) {
      WL_UNROLL
      for (int k = 0; k < 2 * Directions; ++k) tile.plane(1 + k)[places[n]] = sums[n].of[k];
    }
  }

  template <class Tile>
  static WL_HD void measure_roughness(const Tile& tile, int i) {
    const auto measure = [&](int direction, int step, float per_length) {
      const auto bend = [&](const float* at) { return fabsf(fmaf(-2, *at, at[-step] + at[step])); };
      tile.plane(first_roughness + direction)[i] =
          per_length *
          (bend(tile.plane(1 + 2 * direction) + i) + bend(tile.plane(2 + 2 * direction) + i));
    };
    constexpr float per_diagonal = 0.7071F;
    measure(0, 1, 1);
    measure(1, Tile::pitch, 1);
    measure(2, Tile::pitch + 1, per_diagonal);
    measure(3, Tile::pitch - 1, per_diagonal);
  }

  template <class Tile>
  static WL_HD std::array<float, 2> blended(const Tile& tile, int i) {
    if constexpr (Directions == 1) return {tile.plane(1)[i], tile.plane(2)[i]};
    constexpr float flat = 1e-3F;
    Pixel sum;
    WL_UNROLL
    for (int direction = 0; direction < Directions; ++direction) {
      const float* at = tile.plane(first_roughness + direction) + i;
      const auto row = [=](int step) { return at[step - 1] + at[step] + at[step + 1]; };
      const float rough = row(-Tile::pitch) + row(0) + row(Tile::pitch) + flat;
      sum = add_weighted(sum, reciprocal((rough * rough) * (rough * rough)),
                         {tile.plane(1 + 2 * direction)[i], 1, tile.plane(2 + 2 * direction)[i]});
    }
    const float per_sum = reciprocal(sum.g);
    return {sum.r * per_sum, sum.b * per_sum};
  }
};

}  // namespace warplight
