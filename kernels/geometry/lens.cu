// Runs the definition of `lens` a pixel at a time. It is bound by the L1 cache, from which a pixel
// takes 16 taps, or 48 if its colours lie apart. No tap has a branch, so they are in flight at
// once.

#include "core/ops/warps/lens.h"
#include "kernels/access/by_pixel.cuh"

namespace warplight {
namespace {

/// A tap leaves the window only where it leaves the image, whose edge is then repeated.
template <class T>
struct ClampedTexels {
  __device__ __forceinline__ Pixel operator()(int x, int y) const {
    const Rect window = rows.window;
    return to_pixel(*texel_at<const T>(rows, min(max(x, window.x), window.right() - 1),
                                       min(max(y, window.y), window.bottom() - 1)));
  }

  const Rows& rows;
};

template <class T, bool ByAlpha>
__global__ void __launch_bounds__(block_threads, 2)
    lens_kernel(const __grid_constant__ Lens lens, const __grid_constant__ Rows input,
                const __grid_constant__ Target output, const Tiling tiling) {
  each_pixel(tiling.tile(), output.region(), [&](int x, int y) {
    write(output, x, y,
          to_texel<T>(lens.corrected<ByAlpha>(ClampedTexels<T>{input}, x, y), ByAlpha));
  });
}

}  // namespace

void launch_filter(const Lens& filter, const KernelJob& job) {
  const auto kernel = job.input.channels == 1 ? lens_kernel<Texel<float, 1>, false>
                      : filter.by_alpha       ? lens_kernel<Texel<float, 4>, true>
                                              : lens_kernel<Texel<float, 4>, false>;
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), by_pixel_tile);
    launch(kernel, {tiling.count}, job.stream, filter, job.input, band, tiling);
  });
}

}  // namespace warplight
