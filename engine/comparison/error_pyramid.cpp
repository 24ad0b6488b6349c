#include "engine/comparison/error_pyramid.h"

#include "engine/comparison/heat_map.h"

namespace warplight {
namespace {

constexpr int finest_kept = 2;

/// The first image holds the places of the levels that are not kept, and gives the size.
std::vector<Image> error_levels(const Image& first, const Image& second,
                                const std::stop_token& stop) {
  std::vector<Image> levels(finest_kept, first);
  levels.push_back(
      signed_errors(first.rows(), second.rows(), first.shape().bounds(), finest_kept, stop));
  while (levels.back().shape().size.area() > 1) levels.push_back(halved_errors(levels.back()));
  return levels;
}

}  // namespace

ErrorPyramid::ErrorPyramid(const Image& first, const Image& second, const std::stop_token& stop)
    : Pyramid(error_levels(first, second, stop)), first_(first), second_(second) {}

int ErrorPyramid::halvings_for(double zoom) const {
  if (zoom >= 1) return 0;
  return std::min(static_cast<int>(std::ceil(std::log2(2 / zoom))), most_halvings());
}

PyramidTile ErrorPyramid::tile(Rect part, int halvings) const {
  if (halvings >= finest_kept) return Pyramid::tile(part, halvings);
  part = part.clamped(Rect::of(size()));
  return {signed_errors(first_.rows(), second_.rows(), part), 0, part};
}

}  // namespace warplight
