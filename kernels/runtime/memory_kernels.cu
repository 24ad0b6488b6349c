#include "kernels/access/packed_rgb.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr Size unpack_tile{4 * 128, 4};

/// Bound by memory. A thread takes four pixels from each of two rows, so it has six word-sized
/// loads in flight before its first 16-byte store.
template <class Sample>
__global__ void unpack_kernel(const __grid_constant__ Rows packed,
                              const __grid_constant__ Rows padded, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int x = tile.x + 4 * (threadIdx.x % 128);
  const int y = tile.y + 2 * (threadIdx.x / 128);
  if (x >= padded.window.right() || y >= padded.window.bottom()) return;
  const int next = min(y + 1, padded.window.bottom() - 1);
  const auto upper = load_rgb_quad<Sample>(packed, x, y);
  const auto lower = load_rgb_quad<Sample>(packed, x, next);
  store_vector(texel_at<Texel<Sample, 4>>(padded, x, y), upper);
  store_vector(texel_at<Texel<Sample, 4>>(padded, x, next), lower);
}

/// Reads and never writes, so the lines that it leaves in the cache are clean, and the next kernel
/// does not pay to write them back.
__global__ void eviction_kernel(const uint4* zeros) {
  if (zeros[std::size_t{blockIdx.x} * blockDim.x + threadIdx.x].x != 0) __trap();
}

}  // namespace

void check_kernels_load() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, eviction_kernel), "loading the kernels");
}

void launch_unpack(const Rows& packed, const Rows& padded, cudaStream_t stream) {
  const Tiling tiling(padded.window, unpack_tile);
  with_sample_type(packed.shape.format.depth, [&]<class Sample>() {
    launch(unpack_kernel<Sample>, {tiling.count}, stream, packed, padded, tiling);
  });
}

void launch_eviction(const std::byte* memory, std::size_t bytes, cudaStream_t stream) {
  launch(eviction_kernel, {static_cast<unsigned>(bytes / sizeof(uint4) / block_threads)}, stream,
         reinterpret_cast<const uint4*>(memory));
}

}  // namespace warplight
