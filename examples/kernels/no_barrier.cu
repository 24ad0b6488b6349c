// This kernel has a bug for Warplight to find. It takes like=invert.
// Each thread writes a pixel that another has loaded, without waiting for it.

__global__ void invert(const uchar4* in, uchar4* out, int width, int height) {
  __shared__ uchar4 tile[1024];
  const auto place_of = [=](int thread) {
    const int x = blockIdx.x * blockDim.x + thread % blockDim.x;
    const int y = blockIdx.y * blockDim.y + thread / blockDim.x;
    return x < width && y < height ? y * width + x : -1;
  };
  const int own = threadIdx.y * blockDim.x + threadIdx.x;
  const int other = blockDim.x * blockDim.y - 1 - own;
  if (place_of(own) >= 0) tile[own] = in[place_of(own)];
  // __syncthreads() belongs here.
  const uchar4 p = tile[other];
  if (place_of(other) >= 0)
    out[place_of(other)] = make_uchar4(255 - p.x, 255 - p.y, 255 - p.z, p.w);
}
