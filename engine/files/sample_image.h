#pragma once

#include "core/image/image.h"

namespace warplight {

/// The built-in picture, as 8-bit RGB of any size: mountains over a lake at dusk, with gradients,
/// fine detail and noise. The same size always gives the same pixels.
void draw_sample(const Rows& rows);

}  // namespace warplight
