// A large element on colour. A warp's registers hold two to four times as much of a row of gray,
// and so spend far less on the halo. That repays parting the colours into planes and joining them
// again, each of which is bound by memory.

#include "core/ops/morphology.h"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int quads_across = 64;
constexpr Size quad_tile{4 * quads_across, block_threads / quads_across};

struct Planes {
  Rows at[3];
};

__device__ __forceinline__ int2 own_quad(const Tiling& tiling) {
  const Rect tile = tiling.tile();
  return make_int2(tile.x + threadIdx.x % quads_across * 4, tile.y + threadIdx.x / quads_across);
}

template <class Sample>
__global__ void part_kernel(const __grid_constant__ Rows input,
                            const __grid_constant__ Planes planes, const Tiling tiling) {
  const auto [x, y] = own_quad(tiling);
  if (x >= planes.at[0].window.right() || y >= planes.at[0].window.bottom()) return;
  const auto quad = load_vector<Run<Sample, 16>>(texel_at<Texel<Sample, 4>>(input, x, y));
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    store_global(texel_at<Sample>(planes.at[c], x, y),
                 Run<Sample, 4>{quad.at[c], quad.at[4 + c], quad.at[8 + c], quad.at[12 + c]});
  }
}

template <class Sample>
__global__ void join_kernel(const __grid_constant__ Planes planes,
                            const __grid_constant__ Rows input,
                            const __grid_constant__ Target output, const Tiling tiling) {
  using T = Texel<Sample, 4>;
  const auto [x, y] = own_quad(tiling);
  if (x >= output.region().right() || y >= output.region().bottom()) return;
  Run<Sample, 16> samples;
#pragma unroll
  for (int c = 0; c < 4; ++c) {
    constexpr auto opaque = static_cast<Sample>(T::full);
    const auto plane = c < 3 ? load_vector<Run<Sample, 4>>(texel_at<Sample>(planes.at[c], x, y))
                             : Run<Sample, 4>{opaque, opaque, opaque, opaque};
#pragma unroll
    for (int i = 0; i < 4; ++i) samples.at[4 * i + c] = plane.at[i];
  }
  auto quad = reinterpret<Packed<T, 4>>(samples);
  if (input.shape.format.alpha)
    quad = quad.with_alpha_of(load_vector<Packed<T, 4>>(texel_at<T>(input, x, y)));
  write(output, x, y, quad);
}

template <class Sample>
void launch_band(const Morphology& filter, const KernelJob& job, const Target& band) {
  const Shape gray{job.input.shape.size, {depth_of<Sample>, false}};
  const DeviceLayout read(gray, job.read_by(filter, band.region()), 1);
  const DeviceLayout written(gray, band.region(), 1);
  const Buffer memory = job.pool.acquire(3 * (read.bytes() + written.bytes()));
  Planes before;
  Planes after;
  for (int c = 0; c < 3; ++c) {
    std::byte* first = memory.get() + c * (read.bytes() + written.bytes());
    before.at[c] = read.in({memory, first}).rows;
    after.at[c] = written.in({memory, first + read.bytes()}).rows;
  }
  const Tiling parting(read.rows.window, quad_tile);
  launch(part_kernel<Sample>, {parting.count}, job.stream, job.input, before, parting);
  for (int c = 0; c < 3; ++c) {
    KernelJob plane = job;
    plane.input = before.at[c];
    plane.output = {.kind = Target::Kind::device_rows, .rows = after.at[c], .padded = true};
    plane.cost = job.cost / 3;
    launch_filter(filter, plane);
  }
  const Tiling joining(band.region(), quad_tile);
  launch(join_kernel<Sample>, {joining.count}, job.stream, after, job.input, band, joining);
}

}  // namespace

bool launch_by_planes(const Morphology& filter, const KernelJob& job) {
  const Depth depth = job.input.shape.format.depth;
  const int smallest = depth == Depth::u8 ? 51 : depth == Depth::u16 ? 33 : 17;
  if (job.input.channels == 1 || filter.size.width < smallest) return false;
  with_sample_type(depth, [&]<class Sample>() {
    job.in_bands(0, 6 * sizeof(Sample),
                 [&](const Target& band) { launch_band<Sample>(filter, job, band); });
  });
  return true;
}

}  // namespace warplight
