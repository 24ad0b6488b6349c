#pragma once

#include <cuda_runtime_api.h>

#include "core/code/buffer_layout.h"
#include "core/plan/target.h"

// Between the backend's images and the buffers of a user's kernel.
namespace warplight {

void launch_to_buffer(const Rows& image, const BufferLayout& layout, std::byte* buffer,
                      cudaStream_t stream);
void launch_from_buffer(const std::byte* buffer, const BufferLayout& layout, const Target& target,
                        cudaStream_t stream);

}  // namespace warplight
