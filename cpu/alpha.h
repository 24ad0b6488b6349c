#pragma once

#include "core/image/rows.h"

// Most loops treat alpha as one more colour. These make that right.
namespace warplight {

/// Whether alpha is full scale all over the window, or absent.
bool is_opaque(const Rows& rows);

/// The same, found on all cores.
bool is_opaque_in_parallel(const Rows& rows);

/// Gives the window of `output` the alpha that `input` has there, if the format has any.
void restore_alpha(const Rows& input, const Rows& output);

}  // namespace warplight
