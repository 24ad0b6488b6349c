#pragma once

#include <cuda_runtime_api.h>

#include <span>

#include "core/image/image.h"
#include "core/image/tone_counts.h"

namespace warplight {

/// Makes a texture's smaller levels from its top one, with colour weighted by alpha, and counts the
/// tones of that top level while it reads it. `tones` is in device memory.
void launch_mipmaps(std::span<const cudaSurfaceObject_t> levels, const Shape& shape,
                    ToneCounts* tones, cudaStream_t stream);

}  // namespace warplight
