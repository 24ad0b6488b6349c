// Measuring noise. There are at most 1,024 patches, so these kernels are bound by latency. A block
// loads a patch at once and gives each measure to a thread, and then one block ranks them all.

#include "core/ops/photographic/noise.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

using Floats = Texel<float, 4>;
constexpr int patch_threads = 64;
constexpr int most_patches = PatchNoise::most_across * PatchNoise::most_across;

template <class T>
__global__ void patch_noise_kernel(const __grid_constant__ PatchNoise filter,
                                   const __grid_constant__ BorderedTexels<T> source,
                                   const __grid_constant__ Target output) {
  constexpr int side = PatchNoise::side;
  __shared__ float4 patch[side * side];
  __shared__ std::array<float, PatchNoise::measures> measured;
  const Rect region = output.region();
  const int x = region.x + blockIdx.x % region.width;
  const int y = region.y + blockIdx.x / region.width;
  const int left = PatchNoise::start(x, filter.patches.width, filter.size.width);
  const int top = PatchNoise::start(y, filter.patches.height, filter.size.height);
#pragma unroll
  for (int i = threadIdx.x; i < side * side; i += patch_threads)
    patch[i] = reinterpret<float4>(source(left + i % side, top + i / side));
  __syncthreads();
  const auto in_patch = [&](int column, int row) {
    return reinterpret<Pixel>(float4(patch[row * side + column]));
  };
  if (threadIdx.x < PatchNoise::measures)
    measured[threadIdx.x] = PatchNoise::measure(in_patch, 0, 0, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) write(output, x, y, pack_texel<Floats>(PatchNoise::noise_of(measured)));
}

__global__ void __launch_bounds__(most_patches)
    typical_noise_kernel(const __grid_constant__ Rows input,
                         const __grid_constant__ Target output) {
  const int width = input.shape.size.width;
  const Pixel pixel =
      to_pixel(*texel_at<const Floats>(input, threadIdx.x % width, threadIdx.x / width));
  const int rank = TypicalNoise::rank_among(__syncthreads_count(pixel.r < PatchNoise::unknown));
  Pixel typical = pixel.map([&](float value) {
    // Floats that are not negative have the order of their bits, which are found from the top down.
    std::uint32_t found = 0;
    for (std::uint32_t bit = 1U << 30; bit != 0; bit >>= 1) {
      if (__syncthreads_count(__float_as_uint(value) < (found | bit)) <= rank) found |= bit;
    }
    return TypicalNoise::deviation(__uint_as_float(found));
  });
  typical.a = 1;
  if (threadIdx.x == 0) write(output, 0, 0, pack_texel<Floats>(typical));
}

template <class T>
void launch_patches(const PatchNoise& filter, const KernelJob& job) {
  launch(patch_noise_kernel<T>,
         {static_cast<unsigned>(job.output.region().size().area()), patch_threads}, job.stream,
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
