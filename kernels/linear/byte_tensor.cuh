#pragma once

#include "kernels/access/quads.cuh"

// Filtering a row of bytes as a product of matrices, on the tensor cores, exactly. A warp holds 128
// pixels of one channel as eight segments of 16. Each segment's results are a band, which is 16×32
// signed bytes, times 32 samples.
namespace warplight {

constexpr int segment_pixels = 16;
constexpr int product_pixels = 8 * segment_pixels;
constexpr int band_samples = 32;

/// A thread's share of a band: `weight(result, word, byte)`, where `result` is the pixel in a
/// segment, and the weight meets that byte of that word of the thread's samples.
template <class Weight>
constexpr uint4 byte_band(int lane, Weight weight) {
  const auto four = [&](int odd, int word) {
    std::uint32_t bytes = 0;
    for (int byte = 0; byte < 4; ++byte)
      bytes |= static_cast<std::uint32_t>(weight(lane / 4 * 2 + odd, word, byte) & 0xFF)
               << 8 * byte;
    return bytes;
  };
  return {four(0, 0), four(1, 0), four(0, 1), four(1, 1)};
}

/// A thread's share of a product: two neighbours in one segment, and the same two in the next.
struct ByteSums {
  /// The samples are of segment `lane / 4`.
  __device__ __forceinline__ void add(const uint4& band, uint2 samples) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+r"(at[0]), "+r"(at[2]), "+r"(at[1]), "+r"(at[3])
        : "r"(band.x), "r"(band.y), "r"(band.z), "r"(band.w), "r"(samples.x), "r"(samples.y));
#else
    const auto quarter = [&](int odd, std::uint32_t weights, std::uint32_t word) {
      asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(at[odd]), "+r"(at[2 + odd])
          : "r"(weights), "r"(word));
    };
    quarter(0, band.x, samples.x);
    quarter(1, band.y, samples.x);
    quarter(0, band.z, samples.y);
    quarter(1, band.w, samples.y);
#endif
  }

  int at[4] = {};
};

/// Trades half of a thread's four results, as bytes, so that they lie side by side at `own_quad`.
__device__ __forceinline__ std::uint32_t side_by_side(std::uint32_t results) {
  return __byte_perm(results, __shfl_xor_sync(all_lanes, results, 4),
                     threadIdx.x / 4 % 2 == 0 ? 0x5410 : 0x3276);
}

/// Its first column among the product's pixels.
__device__ __forceinline__ int own_quad() {
  const int lane = threadIdx.x % warp_threads;
  return segment_pixels * (lane % 4 * 2 + lane / 4 % 2) + lane / 8 * 4;
}

}  // namespace warplight
