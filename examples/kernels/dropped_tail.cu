// This kernel has a bug for Warplight to find. It takes like=invert.
// A thread takes seven pixels of a row, and none takes those that are left over.

__global__ void invert(const uchar4* in, uchar4* out, int width, int height) {
  constexpr int run = 7;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width / run || y >= height) return;
  for (int i = y * width + x * run; i < y * width + (x + 1) * run; ++i)
    out[i] = make_uchar4(255 - in[i].x, 255 - in[i].y, 255 - in[i].z, in[i].w);
}
