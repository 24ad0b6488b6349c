// Separable filters in float that are too long for a stencil. They are bound by arithmetic: two
// fused multiply-adds a tap and channel.
//
// Up to a moderate radius, one kernel does both passes, so the image crosses memory once. Its tile
// is 128 columns wide with the halo, which keeps the halo's share small, and 16 rows tall, which
// lets the float sums between the passes stay in shared memory. Past that radius the halo would
// outweigh the tile, and one kernel runs twice through a transposed float image.

#include "core/ops/smoothing.h"
#include "kernels/access/slide.cuh"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/mean_use.cuh"

namespace warplight {
namespace {

constexpr int fused_columns = 128;
constexpr int fused_rows = 16;
/// Tiles of deep colour are so large that few blocks would share a multiprocessor.
template <class T>
constexpr int largest_fused_radius = sizeof(T) <= 4 ? 32 : 20;
/// Odd, so that threads on different rows use different banks.
constexpr int sums_pitch = fused_columns + 1;

constexpr Size pass_tile{warp_threads, slide_length* block_threads / warp_threads};
/// How many taps' worth of rows are in shared memory at a time.
constexpr int pass_taps = 48;

/// The float image between the passes.
template <class T>
using Sums = Texel<float, T::channels>;

template <bool ByAlpha, class T>
__device__ __forceinline__ Pixel weighted(T texel) {
  Pixel pixel = to_pixel(texel);
  if constexpr (ByAlpha) return premultiplied(pixel);
  pixel.a = 0;  // Never read, so the compiler drops that channel's arithmetic.
  return pixel;
}

template <bool ByAlpha, class T>
__device__ __forceinline__ Sums<T> to_sums(Pixel sum) {
  if constexpr (!ByAlpha) sum.a = 0;
  return pack_texel<Sums<T>>(sum);
}

/// Finishes and stores a thread's results, which lie side by side in a row.
template <bool ByAlpha, class T>
__device__ __forceinline__ void write_sums(Smoothing filter, const SlideSums& sums,
                                           const Rows& input, const Target& output, int x, int y) {
  filter.by_alpha = ByAlpha;
#pragma unroll
  for (int first = 0; first < slide_length; first += 4) {
    if (x + first >= output.region().right() || y >= output.region().bottom()) return;
    Pixel means[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) means[i] = filter.finish(sums[first + i]);
    write(output, x + first, y, use_means<T>(filter.use, means, ByAlpha, [&] {
            return load_vector<Packed<T, 4>>(texel_at<T>(input, x + first, y));
          }));
  }
}

template <bool ByAlpha, class T>
__global__ void __launch_bounds__(block_threads, 3)
    fused_kernel(const Smoothing filter, const __grid_constant__ BorderedTexels<T> source,
                 const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Rect with_halo = tile.grown(filter.reach().width, filter.reach().height);
  auto* columns = reinterpret_cast<Sums<T>*>(shared_memory());
  const Tile<T> input(shared_memory() + sizeof(Sums<T>) * sums_pitch * fused_rows, source, tile,
                      filter.reach());

  if (const int column = threadIdx.x % fused_columns; column < with_halo.width) {
    const int row = threadIdx.x / fused_columns * slide_length;
    const T* first = input.at(with_halo.x + column, with_halo.y + row);
    SlideSums sums;
    slide(sums, filter.down.weights, filter.down.count,
          [&](int i) { return weighted<ByAlpha>(first[i * input.pitch]); });
#pragma unroll
    for (int j = 0; j < slide_length; ++j) {
      columns[(row + j) * sums_pitch + column] = to_sums<ByAlpha, T>(sums[j]);
    }
  }
  __syncthreads();

  const int row = threadIdx.x % fused_rows;
  const int column = threadIdx.x / fused_rows * slide_length;
  if (column >= tile.width) return;
  const Sums<T>* first = columns + row * sums_pitch + column;
  SlideSums sums;
  slide(sums, filter.across.weights, filter.across.count,
        [&](int i) { return to_pixel(first[i]); });
  write_sums<ByAlpha, T>(filter, sums, source.rows, output, tile.x + column, tile.y + row);
}

/// Sums down the columns of `source`. A thread's results lie down column `x` from row `y`.
template <class In, class Load>
__device__ __forceinline__ void sum_columns(const Smoothing::Axis& axis,
                                            const BorderedTexels<In>& source, Rect tile, int x,
                                            int y, SlideSums& sums, Load load) {
  for (int done = 0; done < axis.count; done += pass_taps) {
    const int count = min(pass_taps, axis.count - done);
    const int shift = done - axis.radius();
    const Tile<In> input(shared_memory(), source,
                         {tile.x, tile.y + shift, tile.width, tile.height + count - 1}, {});
    const In* first = input.at(x, y + shift);
    slide(sums, axis.weights + done, count, [&](int i) { return load(first[i * input.pitch]); });
    __syncthreads();
  }
}

template <bool ByAlpha, class T>
__global__ void __launch_bounds__(block_threads)
    down_kernel(const Smoothing filter, const __grid_constant__ BorderedTexels<T> source,
                const __grid_constant__ Rows transposed, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x % warp_threads;
  const int y = tile.y + threadIdx.x / warp_threads * slide_length;
  SlideSums sums;
  sum_columns(filter.down, source, tile, x, y, sums,
              [](T texel) { return weighted<ByAlpha>(texel); });
  Run<Sums<T>, slide_length> run;
#pragma unroll
  for (int j = 0; j < slide_length; ++j) run.at[j] = to_sums<ByAlpha, T>(sums[j]);
  if (transposed.window.contains(y, x)) store_global(texel_at<Sums<T>>(transposed, y, x), run);
}

template <bool ByAlpha, class T>
__global__ void __launch_bounds__(block_threads)
    across_kernel(const Smoothing filter,
                  const __grid_constant__ BorderedTexels<Sums<T>> transposed,
                  const __grid_constant__ Rows input, const __grid_constant__ Target output,
                  const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int y = tile.y + threadIdx.x % warp_threads;
  const int x = tile.x + threadIdx.x / warp_threads * slide_length;
  SlideSums sums;
  sum_columns(filter.across, transposed, {tile.y, tile.x, tile.height, tile.width}, y, x, sums,
              [](Sums<T> texel) { return to_pixel(texel); });
  write_sums<ByAlpha, T>(filter, sums, input, output, x, y);
}

template <bool ByAlpha, class T>
void launch_two_passes(const Smoothing& filter, const KernelJob& job) {
  constexpr Size staged{pass_tile.width, pass_tile.height + pass_taps - 1};
  job.in_bands(job.cost, sizeof(Sums<T>), [&](const Target& band) {
    const Rect read = job.read_by(filter, band.region());
    // From a row that lets a thread store its sums as vectors.
    const Rect columns = Rect::between(read.x, band.region().y & -slide_length, read.right(),
                                       band.region().bottom());
    const Size size = job.input.shape.size;
    const DeviceLayout layout({{size.height, size.width}, {Depth::f32}},
                              {columns.y, columns.x, columns.height, columns.width}, T::channels);
    const OwnedRows transposed = layout.in(job.pool.acquire(layout.bytes()));

    const Tiling down(columns, pass_tile);
    launch(down_kernel<ByAlpha, T>, {down.count, block_threads, Tile<T>::bytes_for(staged, {})},
           job.stream, filter, BorderedTexels<T>{job.input, filter.border}, transposed.rows, down);
    const Tiling across(band.region(), {pass_tile.height, pass_tile.width});
    launch(across_kernel<ByAlpha, T>,
           {across.count, block_threads, Tile<Sums<T>>::bytes_for(staged, {})}, job.stream, filter,
           BorderedTexels<Sums<T>>{transposed.rows, filter.border}, job.input, band, across);
  });
}

template <bool ByAlpha, class T>
void launch_for(const Smoothing& filter, const KernelJob& job) {
  const Size reach = filter.reach();
  const std::size_t shared = sizeof(Sums<T>) * sums_pitch * fused_rows +
                             Tile<T>::bytes_for({fused_columns, fused_rows + 2 * reach.height}, {});
  if (std::max(reach.width, reach.height) > largest_fused_radius<T> ||
      shared > job.limits.shared_bytes) {
    return launch_two_passes<ByAlpha, T>(filter, job);
  }
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(),
                        {(fused_columns - 2 * reach.width) & -slide_length, fused_rows});
    launch(fused_kernel<ByAlpha, T>, {tiling.count, block_threads, shared}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

void launch_filter(const Smoothing& filter, const KernelJob& job) {
  if (launch_tensor_blur(filter, job) || launch_stencil(filter, job)) return;
  Smoothing on_device = filter;
  on_device.across.weights =
      job.place(filter.across.weights, filter.across.count + filter.down.count);
  on_device.down.weights = on_device.across.weights + filter.across.count;
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (T::channels == 4) {
      if (filter.by_alpha) return launch_for<true, T>(on_device, job);
    }
    launch_for<false, T>(on_device, job);
  });
}

}  // namespace warplight
