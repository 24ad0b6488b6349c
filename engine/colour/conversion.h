#pragma once

#include <stop_token>

#include "core/image/image.h"

namespace warplight {

/// The same picture in another colour space and at a depth, made on the CPU. It keeps its metadata.
Image converted(const Image& image, const ColourSpace* space, Depth depth,
                const std::stop_token& stop = {});

/// The picture on white, without alpha. They are mixed in sRGB, as a screen mixes them, so the look
/// does not depend on the colour space.
Image laid_on_white(const Image& image, const std::stop_token& stop = {});

}  // namespace warplight
