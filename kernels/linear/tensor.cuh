#pragma once

#include <cuda_fp16.h>

#include "kernels/access/texel.cuh"
#include "kernels/runtime/launch.cuh"

// Filtering along one axis as a product of matrices, on the tensor cores. A warp holds a square of
// 16×16 pixels, and multiplies it by a band: a 16×16 piece of the matrix whose diagonals are the
// taps. The product comes out turned, with the other axis where the next product sums, so two in a
// row filter both ways, and nothing moves between threads.
//
// The hardware's order of rows and columns is relabelled so that a thread holds four pixels side by
// side, which is one vector of RGBA, in each of two rows.
namespace warplight {

constexpr int square_side = 16;

/// Where the hardware's row or column `index` lies in the square.
constexpr int place_of(int index) { return index % 8 / 2 * 4 + index / 8 * 2 + index % 2; }

/// The first of the calling thread's four columns in a square, and its row in each `half`.
__device__ __forceinline__ int own_column() { return threadIdx.x % 4 * 4; }
__device__ __forceinline__ int own_row(int half) {
  return place_of(threadIdx.x % warp_threads / 4) + 2 * half;
}

/// A thread's share of a band: eight halves.
using Band = uint4;

/// The row (a result) and the column (an input) in the square of one of a lane's eight.
constexpr int band_row(int lane, int element) { return place_of(lane / 4 + element / 2 % 2 * 8); }
constexpr int band_column(int lane, int element) {
  return place_of(lane % 4 * 2 + element / 4 * 8 + element % 2);
}

/// A thread's share of a square of one channel: in each half, four values along the summed axis.
struct alignas(16) Square {
  uint2 half[2];
};

/// `sum` plus a 16×16 matrix of halves times a 16×8 one. Each is a thread's share.
__device__ __forceinline__ float4 add_product(float4 sum, const uint4& left, uint2 right) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
#else
  for (const uint3 part : {uint3{left.x, left.y, right.x}, uint3{left.z, left.w, right.y}}) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
        : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
        : "r"(part.x), "r"(part.y), "r"(part.z));
  }
#endif
  return sum;
}

/// A thread's share of a product. `at[half]` is from that half of the square.
struct SquareSums {
  __device__ __forceinline__ void add(const Band& band, const Square& square) {
#pragma unroll
    for (int half = 0; half < 2; ++half) at[half] = add_product(at[half], band, square.half[half]);
  }

  /// As the input of a product along the other axis.
  __device__ __forceinline__ Square turned() const {
    const auto pair = [](float a, float b) {
      return reinterpret<std::uint32_t>(__half2_raw(__floats2half2_rn(a, b)));
    };
    return {{{pair(at[0].x, at[0].y), pair(at[1].x, at[1].y)},
             {pair(at[0].z, at[0].w), pair(at[1].z, at[1].w)}}};
  }

  /// After both products, the sum for column `own_column() + i` of row `own_row(half)`.
  __device__ __forceinline__ float result(int half, int i) const {
    return reinterpret<Run<float, 4>>(at[i / 2]).at[2 * half + i % 2];
  }

  float4 at[2] = {};
};

}  // namespace warplight
