// Resizing. The taps depend on the column or the row alone, so a block works them out once, with
// exact integer arithmetic, and its pixels only gather. It reads just the pixels that have a tap.
// Where an output pixel covers so many that too few threads would be left, the rows are summed
// first, into a float image. Both ways add in the same order, and give the same bits.

#include "core/ops/resize.h"
#include "kernels/bordered.cuh"
#include "kernels/launch.cuh"
#include "kernels/writer.cuh"

namespace warplight {
namespace {

constexpr Size resize_tile{warp_threads, 16};
constexpr int most_gathered_taps = 256;

/// For footprints that lie inside the window, which is nearly all of them.
template <class T>
struct PlainTexels {
  __device__ Pixel operator()(int x, int y) const {
    return to_pixel(*texel_at<const T>(rows, x, y));
  }

  const Rows& rows;
};

/// The sums of `sum_across` and `sum_down`, unrolled, so that all the loads are in flight at once.
template <int Count, class T>
__device__ __forceinline__ Pixel sum_square(const Rows& rows, const Taps& across, const Taps& down,
                                            bool by_alpha) {
  T texels[Count][Count];
#pragma unroll
  for (int i = 0; i < Count * Count; ++i) {
    texels[i / Count][i % Count] =
        *texel_at<const T>(rows, across.first + i % Count, down.first + i / Count);
  }
  Pixel sum;
#pragma unroll
  for (int j = 0; j < Count; ++j) {
    Pixel row;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const Pixel pixel = to_pixel(texels[j][i]);
      row = add_weighted(row, across.weights[i], by_alpha ? premultiplied(pixel) : pixel);
    }
    sum = add_weighted(sum, down.weights[j], row);
  }
  return sum;
}

template <class T>
__device__ __forceinline__ Pixel gather(const BorderedTexels<T>& source, const Taps& across,
                                        const Taps& down, bool by_alpha) {
  const auto through = [&](const auto& texels) {
    return sum_down(down, [&](int y) { return sum_across(texels, across, y, by_alpha); });
  };
  const Rect window = source.rows.window;
  if (!window.contains(across.first, down.first) ||
      !window.contains(across.first + across.count - 1, down.first + down.count - 1)) {
    return through(source);
  }
  if (across.count == 2 && down.count == 2)
    return sum_square<2, T>(source.rows, across, down, by_alpha);
  if (across.count == 4 && down.count == 4)
    return sum_square<4, T>(source.rows, across, down, by_alpha);
  return through(PlainTexels<T>{source.rows});
}

template <class T>
__global__ void __launch_bounds__(block_threads)
    resize_kernel(const __grid_constant__ Resize filter,
                  const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ Taps taps[resize_tile.width + resize_tile.height];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  if (const int i = threadIdx.x; i < tile.width + tile.height) {
    const bool is_column = i < tile.width;
    taps[i] = (is_column ? filter.across : filter.down)
                  .taps(is_column ? tile.x + i : tile.y + i - tile.width);
  }
  __syncthreads();

  const int column = threadIdx.x % warp_threads;
  for (int row = threadIdx.x / warp_threads; row < tile.height;
       row += block_threads / warp_threads) {
    if (!region.contains(tile.x + column, tile.y + row)) continue;
    const Pixel sum = gather(source, taps[column], taps[tile.width + row], filter.by_alpha);
    write(output, tile.x + column, tile.y + row,
          to_texel<T>(filter.finish(sum), output.rows.shape.format.alpha));
  }
}

constexpr Size sum_tile{8, block_threads / 8};

template <class T>
__global__ void rows_kernel(const Resize filter, const __grid_constant__ BorderedTexels<T> source,
                            const __grid_constant__ Rows sums, const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x % sum_tile.width;
  const int y = tiling.tile().y + threadIdx.x / sum_tile.width;
  if (!sums.window.contains(x, y)) return;
  using Sum = Texel<float, T::channels>;
  *texel_at<Sum>(sums, x, y) =
      pack_texel<Sum>(sum_across(source, filter.across.taps(x), y, filter.by_alpha));
}

template <class T>
__global__ void columns_kernel(
    const Resize filter, const __grid_constant__ BorderedTexels<Texel<float, T::channels>> sums,
    const __grid_constant__ Target output, const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x % sum_tile.width;
  const int y = tiling.tile().y + threadIdx.x / sum_tile.width;
  if (!output.region().contains(x, y)) return;
  const Pixel sum = sum_down(filter.down.taps(y), [&](int row) { return sums(x, row); });
  write(output, x, y, to_texel<T>(filter.finish(sum), output.rows.shape.format.alpha));
}

template <class T>
void launch_rows_then_columns(const Resize& filter, const KernelJob& job) {
  using Sum = Texel<float, T::channels>;
  const std::size_t scratch = sizeof(Sum) * divide_up(filter.down.from, filter.down.to);
  job.in_bands(job.arithmetic, scratch, [&](const Target& band) {
    const Rect read = job.read_by(filter, band.region());
    const DeviceLayout layout({{filter.across.to, filter.down.from}, {Depth::f32}},
                              {band.region().x, read.y, band.region().width, read.height},
                              T::channels);
    const Plane sums = layout.in(job.pool.acquire(layout.bytes()));
    const Tiling rows(sums.rows.window, sum_tile, 1);
    launch(rows_kernel<T>, {rows.count}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, sums.rows, rows);
    const Tiling columns(band.region(), sum_tile, 1);
    launch(columns_kernel<T>, {columns.count}, job.stream, filter,
           BorderedTexels<Sum>{sums.rows, filter.border}, band, columns);
  });
}

}  // namespace

void launch_filter(const Resize& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() {
    if (std::int64_t{filter.across.most_taps()} * filter.down.most_taps() > most_gathered_taps) {
      return launch_rows_then_columns<T>(filter, job);
    }
    job.in_bands([&](const Target& band) {
      const Tiling tiling(band.region(), resize_tile);
      launch(resize_kernel<T>, {tiling.count}, job.stream, filter,
             BorderedTexels<T>{job.input, filter.border}, band, tiling);
    });
  });
}

}  // namespace warplight
