#pragma once

#include "core/image/image.h"

namespace warplight {

/// A small camera RAW that develops as this one does, into a picture of that size. Each of its
/// pixels has the mean of every colour's values in one block, or in the middle of a large one.
Image binned(const Image& raw, Size size);

}  // namespace warplight
