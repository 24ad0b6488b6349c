// Resizes, frames, looks up and stores planes in one launch. The result is small, so it is bound by
// latency, and each thread takes just one pixel. It adds in the definition's order.

#include "core/plan/network_input.h"
#include "core/plan/pass_job.h"
#include "core/plan/program.h"
#include "kernels/access/writer.cuh"
#include "kernels/geometry/column_taps.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr Size input_tile{warp_threads, block_threads / warp_threads};
constexpr int levels = 256;

struct Work {
  Resize resize;
  Reframe frame;
  const float* table;
  int plane_height;  ///< 0 leaves the colours together.
  Rect pixels;       ///< Of the frame, that the region takes.
};

template <class Sample>
__global__ void __launch_bounds__(block_threads)
    input_kernel(const Work work, const __grid_constant__ Rows input,
                 const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ Taps taps[input_tile.width + input_tile.height];
  const Rect tile = tiling.tile();
  const Reframe& frame = work.frame;
  if (const int i = threadIdx.x; i < tile.width + tile.height) {
    const bool is_column = i < tile.width;
    taps[i] =
        ResizeAxis(is_column ? work.resize.across : work.resize.down)
            .taps(is_column ? nearest(tile.x + i + frame.left, 0, frame.size.width)
                            : nearest(tile.y + i - tile.width + frame.top, 0, frame.size.height));
  }
  __syncthreads();
  const Taps& across = taps[threadIdx.x % tile.width];
  const Taps& down = taps[tile.width + threadIdx.x / tile.width];
  const int x = tile.x + threadIdx.x % tile.width;
  const int y = tile.y + threadIdx.x / tile.width;
  if (!work.pixels.contains(x, y)) return;

  Pixel pixel = frame.fill;
  if (Rect::of(frame.size).contains(x + frame.left, y + frame.top)) {
    const Rect window = input.window;
    Pixel sum;
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      Pixel row;
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const auto* samples =
            input.at<const std::uint8_t>(nearest(across.first + i, window.x, window.right()),
                                         nearest(down.first + j, window.y, window.bottom()));
        row = add_weighted(row, i < across.count ? across.weights[i] : 0,
                           load_samples(samples, input.channels));
      }
      sum = add_weighted(sum, j < down.count ? down.weights[j] : 0, row);
    }
    pixel = work.resize.finish(sum).map([](float value) { return quantize(value, Depth::u8); });
  }
  if constexpr (std::is_same_v<Sample, float>) {
    const auto entry = [&](int c) {
      return __ldg(work.table + c * levels + static_cast<int>(pixel.channel(c)));
    };
    pixel = {entry(0), entry(1), entry(2)};
  }
  if (output.rows.channels > 1)
    return write(output, x, y, to_texel<Texel<Sample, 4>>(pixel, false));
  for (int plane = 0; plane < (work.plane_height > 0 ? 3 : 1); ++plane)
    write(output, x, y + plane * work.plane_height,
          pack_texel<Texel<Sample, 1>>({pixel.channel(plane)}));
}

const float* place_table(const Pass& pass, const KernelJob& job) {
  const Segment& segment = pass.segments.front();
  return reinterpret_cast<const float*>(job.ring.find_or_fill(
      pass.table_key(segment), 3 * levels * sizeof(float), [&](std::byte* to) {
        const std::vector<float> table = tabulate<float>(pass, segment, 3);
        job.ring.send(to, std::as_bytes(std::span(table)));
      }));
}

}  // namespace

bool launch_network_input(const PassJob& pass, const KernelJob& job) {
  const std::optional<NetworkInput> parts = NetworkInput::of(pass.pass.parts);
  if (!parts) return false;
  const Rect region = job.output.region();
  const Work work{*parts->resize,
                  parts->frame != nullptr
                      ? *parts->frame
                      : Reframe{{}, 0, 0, pass.pass.parts.front().output().size},
                  parts->table != nullptr ? place_table(*parts->table, job) : nullptr,
                  parts->planes != nullptr ? parts->planes->height : 0,
                  parts->planes != nullptr ? parts->planes->needs(region) : region};
  const Tiling tiling(work.pixels, input_tile, 1);
  launch(work.table != nullptr ? input_kernel<float> : input_kernel<std::uint8_t>, {tiling.count},
         job.stream, work, job.input, job.output, tiling);
  return true;
}

}  // namespace warplight
