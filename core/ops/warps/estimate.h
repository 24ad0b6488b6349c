#pragma once

#include "core/ops/warps/float_pair.h"
#include "core/ops/warps/projective.h"
#include "core/ops/warps/undistort.h"

// OpenCV finds a warp's places in doubles, which a GeForce card computes at 1/32 or 1/64 of its
// speed. Pairs of floats round to the same place unless it lies almost midway between two, and they
// can tell when it does. So only the rare pixel at such a place needs doubles.
namespace warplight {
namespace detail {

template <std::size_t Count>
std::array<FloatPair, Count> in_pairs(const std::array<double, Count>& values) {
  std::array<FloatPair, Count> pairs;
  std::ranges::transform(values, pairs.begin(), FloatPair::of);
  return pairs;
}
inline std::array<std::array<FloatPair, 3>, 3> in_pairs(const decltype(Matrix3::rows)& rows) {
  return {in_pairs(rows[0]), in_pairs(rows[1]), in_pairs(rows[2])};
}
inline Projection<FloatPair> in_pairs(const PerspectiveMap& map) { return {in_pairs(map.rows)}; }
inline LensModel<FloatPair> in_pairs(const LensMap& map) {
  return {in_pairs(map.camera), in_pairs(map.to_rays), in_pairs(map.coefficients),
          map.has_more_than_five};
}

}  // namespace detail

template <class Map>
class PlaceEstimate {
 public:
  explicit PlaceEstimate(const Map& map) : formula_(detail::in_pairs(map)) {}

  /// The map's own place, unless it clears `is_sure`.
  [[nodiscard]] WL_HD WarpPlace place(int x, int y, bool whole, bool& is_sure) const {
    if constexpr (std::is_same_v<Map, AffineMap>) {
      const auto along = [&](const std::array<FloatPair, 3>& weights) {
        constexpr float unit = 1 << AffineMap::bits;
        return AffineMap::shortened((weights[0] * x).nearest(unit, is_sure) +
                                        (weights[1] * y + weights[2]).nearest(unit, is_sure),
                                    whole);
      };
      return {along(formula_.rows[0]), along(formula_.rows[1])};
    } else {
      const auto along = [&](FloatPair place) {
        return place.nearest(whole ? 1 : WarpPlace::one, is_sure) * (whole ? WarpPlace::one : 1);
      };
      const auto [across, down] = formula_.at(FloatPair(x), FloatPair(y));
      return {along(across), along(down)};
    }
  }

 private:
  decltype(detail::in_pairs(std::declval<Map>())) formula_;
};

}  // namespace warplight
