#pragma once

#include <string_view>

#include "core/chain/parameter.h"
#include "core/image/matrix.h"

// Matrices that move the plane. As in OpenCV, a pixel's centre has whole coordinates.
namespace warplight {

/// Of three rows, or of the top two of an affine matrix.
Matrix3 matrix_of(const Grid& grid);

/// An Error that names the parameter if the matrix is singular.
Matrix3 checked_inverse(const Matrix3& matrix, std::string_view parameter);

/// Whether four rows of x, y go round a convex shape, in either direction.
bool is_convex(const Grid& corners);

/// The longer of each two opposite sides, rounded.
std::array<double, 2> sides_of(const Grid& corners);

/// Takes the corner pixels of an image of that size to those places, clockwise from the top left.
/// An Error unless they are convex.
Matrix3 to_corners(Size size, const Grid& corners);

}  // namespace warplight
