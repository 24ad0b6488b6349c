#pragma once

#include "kernels/runtime/check.h"
#include "kernels/runtime/launchers.h"

namespace warplight {

constexpr int warp_threads = 32;
constexpr unsigned all_lanes = ~0U;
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

template <class Kernel>
void allow_shared_memory(Kernel* kernel, std::size_t bytes) {
  // 48 KB, less the most that any kernel declares besides.
  constexpr std::size_t granted_unasked = std::size_t{32} << 10;
  if (bytes <= granted_unasked) return;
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

/// Every kernel is launched here, so that none goes unchecked.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), LaunchShape shape, cudaStream_t stream,
            const Arguments&... arguments) {
  allow_shared_memory(kernel, shape.shared_bytes);
  kernel<<<shape.blocks, shape.threads, shape.shared_bytes, stream>>>(arguments...);
  check(cudaGetLastError(), "launching a kernel");
}

/// A kernel whose blocks each run down a strip of the image, and pay for a halo when they start.
struct Strips {
  int width;
  int worthwhile_rows;  ///< Enough to make that start cheap.
  unsigned threads;
  std::size_t shared_bytes;
  int row_multiple = 1;

  /// Cuts the strips so that the blocks fill the card a whole number of times.
  template <class Kernel>
  Tiling over(Rect region, Kernel* kernel, const DeviceLimits& limits) const {
    int resident = 0;
    allow_shared_memory(kernel, shared_bytes);
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, shared_bytes),
          "sizing a launch");
    const std::int64_t wave = std::max(resident, 1) * limits.multiprocessors;
    const std::int64_t columns = Tiling(region, {width, region.height}).columns;
    const auto waves = std::max<std::int64_t>(columns * region.height / worthwhile_rows / wave, 1);
    const auto cuts = static_cast<int>(std::max<std::int64_t>(waves * wave / columns, 1));
    return {region, {width, round_up(divide_up(region.height, cuts), row_multiple)}};
  }
};

/// The block's dynamic shared memory.
__device__ __forceinline__ std::byte* shared_memory() {
  extern __shared__ uint4 shared_words[];
  return reinterpret_cast<std::byte*>(shared_words);
}

}  // namespace warplight
