#pragma once

#include "kernels/check.h"
#include "kernels/kernel_job.h"

namespace warplight {

constexpr int warp_threads = 32;
constexpr int block_threads = 256;

/// Equal tiles that cover a region, one block each. The grid is one-dimensional, since only x can
/// count past 65,535.
struct Tiling {
  /// The first tile starts at a multiple of `alignment` (a power of two) in image coordinates.
  Tiling(Rect region, Size tile_size, int alignment = column_alignment)
      : left(region.x & -alignment),
        top(region.y),
        size(tile_size),
        columns(divide_up(region.right() - left, size.width)),
        count(columns * divide_up(region.height, size.height)) {}

  /// The calling block's tile, which may overhang the region.
  __device__ Rect tile() const { return tile(blockIdx.x); }
  __device__ Rect tile(unsigned index) const {
    const unsigned row = index / columns;
    const unsigned column = index - row * columns;
    return {left + static_cast<int>(column) * size.width, top + static_cast<int>(row) * size.height,
            size.width, size.height};
  }

  int left;
  int top;
  Size size;
  unsigned columns;
  unsigned count;
};

struct LaunchShape {
  unsigned blocks;
  unsigned threads = block_threads;
  std::size_t shared_bytes = 0;
};

/// Every kernel is launched here, so that none goes unchecked.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), LaunchShape shape, cudaStream_t stream,
            const Arguments&... arguments) {
  constexpr std::size_t granted_unasked = std::size_t{40} << 10;
  if (shape.shared_bytes > granted_unasked) {
    // The limit belongs to the kernel, not to the launch. Asking for all there is keeps two threads
    // from lowering it under each other.
    int device = 0;
    int most = 0;
    cudaFuncAttributes attributes{};
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    cudaFuncGetAttributes(&attributes, kernel);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         most - static_cast<int>(attributes.sharedSizeBytes));
  }
  kernel<<<shape.blocks, shape.threads, shape.shared_bytes, stream>>>(arguments...);
  check(cudaGetLastError(), "launching a kernel");
}

/// The block's dynamic shared memory.
__device__ __forceinline__ std::byte* shared_memory() {
  extern __shared__ uint4 shared_words[];
  return reinterpret_cast<std::byte*>(shared_words);
}

}  // namespace warplight
