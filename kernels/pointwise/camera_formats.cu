// From a Bayer mosaic and from NV12 to colour. Both write far more than they read, and are bound by
// memory. A thread makes four pixels of several rows, so that it loads each sample about once.

#include "core/ops/colour_codes/demosaic.h"
#include "core/ops/colour_codes/nv12.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int thread_rows = 4;
constexpr Size quad_tile{4 * warp_threads, thread_rows* block_threads / warp_threads};

__device__ __forceinline__ Rect own_pixels(const Tiling& tiling) {
  return {tiling.tile().x + static_cast<int>(threadIdx.x % warp_threads * 4),
          tiling.tile().y + static_cast<int>(threadIdx.x / warp_threads * thread_rows), 4,
          thread_rows};
}

template <class Sample>
__global__ void __launch_bounds__(block_threads)
    demosaic_kernel(const Demosaic filter,
                    const __grid_constant__ BorderedTexels<Texel<Sample, 1>> source,
                    const __grid_constant__ Target output, const Tiling tiling) {
  using In = Texel<Sample, 1>;
  using Out = Texel<Sample, 4>;
  const Rect own = own_pixels(tiling);
  const Rect window = source.rows.window;
  if (own.x >= output.region().right() || own.y >= output.region().bottom()) return;
  float samples[thread_rows + 2][6];
#pragma unroll
  for (int row = 0; row < thread_rows + 2; ++row) {
    const In* line = texel_at<const In>(source.rows, 0,
                                        std::clamp(own.y + row - 1, window.y, window.bottom() - 1));
    const auto four = load_vector<Packed<In, 4>>(line + own.x);
    samples[row][0] = to_pixel(line[max(own.x - 1, window.x)]).r;
    samples[row][5] = to_pixel(line[min(own.x + 4, window.right() - 1)]).r;
#pragma unroll
    for (int i = 0; i < 4; ++i) samples[row][i + 1] = four[i].r;
  }
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    const auto quad = [&](bool starts_green) {
      const auto pixel = [&](int i) {
        return filter.interpolated(
            [&](int dx, int dy) { return samples[row + 1 + dy][i + 1 + dx]; },
            starts_green == (i % 2 == 0), filter.is_red_row(own.y + row));
      };
      return Packed<Out, 4>::of(pixel, false);
    };
    if (filter.is_green(0, own.y + row))
      write(output, own.x, own.y + row, quad(true));
    else
      write(output, own.x, own.y + row, quad(false));
  }
  // The outermost pixels have a rule of their own, and are written again.
  const Rect inner = Rect::of(filter.size).grown(-1, -1);
  if (inner.contains(own.x, own.y) && inner.contains(own.right() - 1, own.bottom() - 1)) return;
#pragma unroll 1
  for (int i = 0; i < 4 * thread_rows; ++i) {
    const int x = own.x + i % 4;
    const int y = own.y + i / 4;
    if (!inner.contains(x, y) && output.region().contains(x, y))
      write(output, x, y, to_texel<Out>(filter.at(source, x, y), false));
  }
}

__global__ void __launch_bounds__(block_threads)
    nv12_kernel(const __grid_constant__ FromNv12 filter, const __grid_constant__ Rows luma,
                const __grid_constant__ Target output, const Tiling tiling) {
  const Rect own = own_pixels(tiling);
  if (own.x >= output.region().right()) return;
  std::uint32_t lumas[thread_rows];
  std::uint32_t chromas[thread_rows];
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    const int y = min(own.y + row, output.region().bottom() - 1);
    lumas[row] = load_vector<std::uint32_t>(texel_at<Gray8>(luma, own.x, y));
    chromas[row] =
        load_vector<std::uint32_t>(texel_at<Gray8>(filter.chroma, own.x, filter.height + y / 2));
  }
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    Packed<Rgba8, 4> quad;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const auto byte = [](std::uint32_t word, int index) {
        return static_cast<int>(__byte_perm(word, 0, 0x4440 + index));
      };
      const auto colours =
          filter.colours(byte(lumas[row], i), byte(chromas[row], i & 2), byte(chromas[row], i | 1));
      quad.word[i] = clamp_to_bytes(colours[0], colours[1], colours[2], 255);
    }
    write(output, own.x, own.y + row, quad);
  }
}

}  // namespace

void launch_filter(const Demosaic& filter, const KernelJob& job) {
  const Tiling tiling(job.output.region(), quad_tile);
  with_sample_type(job.input.shape.format.depth, [&]<class Sample>() {
    launch(demosaic_kernel<Sample>, {tiling.count}, job.stream, filter,
           BorderedTexels<Texel<Sample, 1>>{job.input, filter.border}, job.output, tiling);
  });
}

void launch_filter(const FromNv12& filter, const KernelJob& job) {
  const Tiling tiling(job.output.region(), quad_tile);
  launch(nv12_kernel, {tiling.count}, job.stream, filter, job.input, job.output, tiling);
}

}  // namespace warplight
