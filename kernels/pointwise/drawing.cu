// Masks that are drawn from lines. A warp lies along a row of one cell of the grid, so its threads
// visit the same lines, and each of their loads is one broadcast.

#include "core/ops/masks/brush.h"
#include "core/ops/masks/polygon.h"
#include "kernels/access/by_pixel.cuh"

namespace warplight {
namespace {

template <class T, class Kind>
__global__ void __launch_bounds__(block_threads)
    drawing_kernel(const __grid_constant__ Kind mask, const float* __restrict__ constants,
                   const __grid_constant__ Target output, const Tiling tiling) {
  each_pixel(tiling.tile(), output.region(), [&](int x, int y) {
    write(output, x, y, to_texel<T>(mask_pixel(mask.share_at(constants, x, y), T::full), false));
  });
}

template <class Kind>
void launch_drawing(const Kind& mask, const KernelJob& job) {
  const float* constants = job.place(mask.constants, mask.constant_count);
  with_sample_type(job.output.rows.shape.format.depth, [&]<class Sample>() {
    job.in_bands([&](const Target& band) {
      const Tiling tiling(band.region(), by_pixel_tile, warp_threads);
      launch(drawing_kernel<Texel<Sample, 1>, Kind>, {tiling.count}, job.stream, mask, constants,
             band, tiling);
    });
  });
}

}  // namespace

void launch_filter(const PolygonMask& filter, const KernelJob& job) { launch_drawing(filter, job); }
void launch_filter(const BrushMask& filter, const KernelJob& job) { launch_drawing(filter, job); }

}  // namespace warplight
