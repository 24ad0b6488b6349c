// Measuring noise. There are at most 1,024 patches, so these kernels are bound by latency: each
// warp of patches gets a multiprocessor to itself, and one block ranks them all.

#include "core/ops/photographic/noise.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

using Floats = Texel<float, 4>;
constexpr int most_patches = PatchNoise::most_across * PatchNoise::most_across;

template <class T>
__global__ void patch_noise_kernel(const __grid_constant__ PatchNoise filter,
                                   const __grid_constant__ BorderedTexels<T> source,
                                   const __grid_constant__ Target output) {
  const int x = output.region().x + threadIdx.x;
  const int y = output.region().y + blockIdx.x;
  write(output, x, y, pack_texel<Floats>(filter.at(source, x, y)));
}

__global__ void __launch_bounds__(most_patches)
    typical_noise_kernel(const __grid_constant__ Rows input,
                         const __grid_constant__ Target output) {
  __shared__ float values[3][most_patches];
  __shared__ float typical[3];
  const int own = threadIdx.x;
  const int width = input.shape.size.width;
  const Pixel pixel = to_pixel(*texel_at<const Floats>(input, own % width, own / width));
  for (int c = 0; c < 3; ++c) values[c][own] = pixel.channel(c);
  const int known = __syncthreads_count(pixel.r < PatchNoise::unknown);
  for (int c = 0; c < 3; ++c) {
    const float value = pixel.channel(c);
    int rank = 0;
#pragma unroll 8
    for (int other = 0; other < blockDim.x; ++other)
      rank += values[c][other] < value || (values[c][other] == value && other < own) ? 1 : 0;
    if (rank == TypicalNoise::rank_among(known)) typical[c] = TypicalNoise::deviation(value);
  }
  __syncthreads();
  if (own == 0) write(output, 0, 0, pack_texel<Floats>({typical[0], typical[1], typical[2], 1}));
}

template <class T>
void launch_patches(const PatchNoise& filter, const KernelJob& job) {
  const Rect region = job.output.region();
  launch(patch_noise_kernel<T>,
         {static_cast<unsigned>(region.height), static_cast<unsigned>(region.width)}, job.stream,
         filter, BorderedTexels<T>{job.input, filter.border}, job.output);
}

}  // namespace

void launch_filter(const PatchNoise& filter, const KernelJob& job) {
  (job.input.channels == 1 ? launch_patches<Texel<float, 1>> : launch_patches<Floats>)(filter, job);
}

void launch_filter(const TypicalNoise& /*filter*/, const KernelJob& job) {
  launch(typical_noise_kernel, {1, static_cast<unsigned>(job.input.shape.size.area())}, job.stream,
         job.input, job.output);
}

}  // namespace warplight
