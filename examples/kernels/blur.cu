// Two Gaussian blurs for opaque pictures. Both take like="blur sigma=2", and any shape of block.

#include "gaussian.cuh"

// Each thread reads all 169 of its neighbours from global memory.
__global__ void naive(const uchar4* in, uchar4* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float3 sum = {0, 0, 0};
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    const uchar4* row = in + static_cast<long long>(reflect(y + dy, height)) * width;
    for (int dx = -RADIUS; dx <= RADIUS; ++dx)
      sum = add(sum, taps[dy + RADIUS] * taps[dx + RADIUS], colour_of(row[reflect(x + dx, width)]));
  }
  out[static_cast<long long>(y) * width + x] = opaque(sum);
}

#define TILE 32

// A block loads a tile and its halo once. It blurs that across into shared memory, and then down,
// which is 26 taps in place of 169. The blocks share the tiles out, so any grid will do.
__global__ void tiled(const uchar4* in, uchar4* out, int width, int height) {
  constexpr int side = TILE + 2 * RADIUS;
  __shared__ uchar4 tile[side][side];
  __shared__ float3 across[side][TILE];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  for (int top = blockIdx.y * TILE; top < height; top += gridDim.y * TILE) {
    for (int left = blockIdx.x * TILE; left < width; left += gridDim.x * TILE) {
      for (int i = thread; i < side * side; i += threads) {
        const long long y = reflect(top - RADIUS + i / side, height);
        tile[i / side][i % side] = in[y * width + reflect(left - RADIUS + i % side, width)];
      }
      __syncthreads();
      for (int i = thread; i < side * TILE; i += threads) {
        float3 sum = {0, 0, 0};
        for (int k = 0; k <= 2 * RADIUS; ++k)
          sum = add(sum, taps[k], colour_of(tile[i / TILE][i % TILE + k]));
        across[i / TILE][i % TILE] = sum;
      }
      __syncthreads();
      for (int i = thread; i < TILE * TILE; i += threads) {
        float3 sum = {0, 0, 0};
        for (int k = 0; k <= 2 * RADIUS; ++k)
          sum = add(sum, taps[k], across[i / TILE + k][i % TILE]);
        const long long y = top + i / TILE;
        if (left + i % TILE < width && y < height) out[y * width + left + i % TILE] = opaque(sum);
      }
    }
  }
}
