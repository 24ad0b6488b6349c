#pragma once

#include "core/chain/chain.h"
#include "core/image/matrix.h"

// Where a chain's crops, turns, flips, resizes and warps take the picture.
namespace warplight {

bool is_geometry(const Step& step);

/// The steps that the picture itself goes through. While a name is wrong, it is all of them.
std::vector<int> main_line_of(const Chain& chain);

/// The index after the last step that moves the picture as no matrix does, such as `undistort`, or
/// 0. Only what comes from there on can be drawn on.
int first_to_draw_on(const Chain& chain);

/// The steps from index `first` on that give the result its size and place, as a straight chain.
/// `remap` is left out, since only its files could say what it does.
Chain geometry_of(const Chain& chain, std::ptrdiff_t first = 0);

/// Its `develop` and `lens`, as a straight chain.
Chain corrections_of(const Chain& chain);

/// That of the chain's result, without reading the files that it names. An Error if it has none.
Size result_size(const Chain& chain, const Shape& source);

/// Where the picture that a step is given lies in the chain's result.
struct Placement {
  Size size;
  /// Places are in pixels from the corner.
  Matrix3 to_result = {};
};

/// An Error if the chain has no result, or the step cannot be drawn on.
Placement placement_of(const Chain& chain, std::ptrdiff_t step, const Shape& source);
/// The same for a step that may lie on a branch, by way of the source.
Matrix3 branch_to_result(const Chain& chain, int step, const Shape& source);

}  // namespace warplight
