// This kernel has a bug for Warplight to find. It takes like=invert.
// The last blocks overhang the image, and nothing stops their threads.

__global__ void invert(const uchar4* in, uchar4* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const uchar4 p = in[y * width + x];
  out[y * width + x] = make_uchar4(255 - p.x, 255 - p.y, 255 - p.z, p.w);
}
