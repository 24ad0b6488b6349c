#pragma once

#include <array>

#include "core/chain/chain.h"

// Where a chain's crops, turns, flips and resizes take the picture.
namespace warplight {

bool is_geometry(const Step& step);

/// The steps that the picture itself goes through. While a name is wrong, it is all of them.
std::vector<int> main_line_of(const Chain& chain);

/// The steps from index `first` on that give the result its size and place, as a straight chain.
Chain geometry_of(const Chain& chain, std::ptrdiff_t first = 0);

/// That of the chain's result, without reading the files that it names. An Error if it has none.
Size result_size(const Chain& chain, const Shape& source);

/// Where the picture that a step is given lies in the chain's result.
struct Placement {
  Size size;
  /// Its point x, y lies at m[0]·x + m[2]·y + m[4], m[1]·x + m[3]·y + m[5]. Both are in pixels from
  /// the corner.
  std::array<double, 6> to_result = {1, 0, 0, 1, 0, 0};
};

/// An Error if the chain has no result.
Placement placement_of(const Chain& chain, std::ptrdiff_t step, const Shape& source);

}  // namespace warplight
