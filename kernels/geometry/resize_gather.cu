// Shrinking so far that neighbouring results share few pixels or none, which is bound by memory.
// The taps depend on the column or the row alone, so a block works them out once, and each thread
// gathers its results straight from the image. It adds in the definition's order.

#include <numeric>

#include "core/ops/resize.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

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
    gather_kernel(const __grid_constant__ Resize filter,
                  const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ Taps taps[resize_tile.width + resize_tile.height];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  if (const int i = threadIdx.x; i < tile.width + tile.height) {
    const bool is_column = i < tile.width;
    taps[i] = (is_column ? filter.across : filter.down)
                  .taps(is_column ? std::clamp(tile.x + i, region.x, region.right() - 1)
                                  : std::min(tile.y + i - tile.width, region.bottom() - 1));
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

bool suits_gathering(const ResizeAxis& axis) {
  const double step = static_cast<double>(axis.from) / axis.to;
  if (step < 2 || axis.most_taps() >= step + 2) return false;
  if (axis.filter != ResizeFilter::area || axis.two_taps || step >= 8) return true;
  // Small areas pay only in the unrolled sums, and only if no thread of a warp needs one more tap.
  const int fewest = divide_up(axis.from, axis.to);
  const int latest_start = axis.to - std::gcd(axis.from, axis.to);
  return (fewest == 2 || fewest == 4) && latest_start + axis.from <= fewest * axis.to;
}

}  // namespace

bool launch_gather(const Resize& filter, const KernelJob& job) {
  if (!suits_gathering(filter.across) || !suits_gathering(filter.down) ||
      std::int64_t{filter.across.most_taps()} * filter.down.most_taps() > most_gathered_taps) {
    return false;
  }
  with_texel_type(job.input, [&]<class T>() {
    job.in_bands([&](const Target& band) {
      const Tiling tiling(band.region(), resize_tile);
      launch(gather_kernel<T>, {tiling.count}, job.stream, filter,
             BorderedTexels<T>{job.input, filter.border}, band, tiling);
    });
  });
  return true;
}

}  // namespace warplight
