// Shrinking so far that neighbouring results share few pixels or none, which is bound by memory.
// The taps depend on the column or the row alone, so a block works them out once, and each thread
// gathers its results straight from the image. It adds in the definition's order, but does not
// weight 8-bit pixels that are all opaque.

#include <numeric>

#include "core/ops/resize.h"
#include "kernels/access/writer.cuh"
#include "kernels/geometry/column_taps.cuh"
#include "kernels/runtime/card_kind.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int warps = block_threads / warp_threads;
constexpr int most_gathered_taps = 256;

/// A thread has all the loads of this many results in flight at once. `Count` is at least the taps
/// each way, or 0 for any number.
template <class T, int Count>
constexpr int thread_rows =
    Count == 0 ? 1 : std::clamp<int>(128 / (Count * Count * std::max<int>(sizeof(T), 4)), 1, 4);

/// Each thread works out one column's or one row's taps.
constexpr int most_tile_rows = block_threads - warp_threads;

/// The result of 8-bit colour that is opaque. A byte is not converted, but read as the subnormal
/// float that it is, which changes only the exponents of the sums.
template <int Count, class Texels>
__device__ __forceinline__ Rgba8 opaque_result(const Resize& filter,
                                               const ColumnTaps<Rgba8, Count>& columns,
                                               const Taps& rows, const Texels (&texels)[Count]) {
  Pixel sum;
#pragma unroll
  for (int j = 0; j < Count; ++j) {
    Pixel row;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const auto byte = [&](int c) {
        return __uint_as_float(__byte_perm(texels[j].at[i].bits, 0, 0x4440 + c));
      };
      row = add_weighted(row, i < columns.count ? columns.weights[i] * 0x1p100F : 0,
                         {byte(0), byte(1), byte(2)});
    }
    sum = add_weighted(sum, j < rows.count ? rows.weights[j] : 0, row);
  }
  return to_texel<Rgba8>(add_weighted({}, filter.scale * 0x1p49F, sum), false);
}

/// The sums of `sum_across` and `sum_down`, unrolled.
template <bool ByAlpha, int Count, class T, class Texels>
__device__ __forceinline__ T result_of(const Resize& filter, const ColumnTaps<T, Count>& columns,
                                       const Taps& rows, const Texels (&texels)[Count],
                                       bool has_alpha) {
  if constexpr (std::is_same_v<T, Rgba8>) {
    std::uint32_t all = ~0U;
#pragma unroll
    for (int i = 0; i < Count * Count; ++i) all &= texels[i / Count].at[i % Count].bits;
    if (ByAlpha ? all >= 0xFF000000 && !filter.to_the_bit : !has_alpha)
      return opaque_result(filter, columns, rows, texels);
  }
  Pixel sum;
#pragma unroll
  for (int j = 0; j < Count; ++j) {
    if (j < rows.count)
      sum = add_weighted(sum, rows.weights[j], columns.template sum<ByAlpha>(texels[j].at));
  }
  return to_texel<T>(filter.finish(sum), has_alpha);
}

template <class T, bool ByAlpha, int Count>
__global__ void __launch_bounds__(block_threads,
                                  Count* Count * sizeof(T) > 128 ? 2 : resident_blocks(4))
    gather_kernel(Resize filter, const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int rows = thread_rows<T, Count>;
  __shared__ Taps taps[block_threads];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const Rect window = source.rows.window;
  if (const int i = threadIdx.x; i < tile.width + tile.height) {
    const bool is_column = i < tile.width;
    taps[i] = ResizeAxis(is_column ? filter.across : filter.down)
                  .taps(is_column ? std::clamp(tile.x + i, region.x, region.right() - 1)
                                  : std::min(tile.y + i - tile.width, region.bottom() - 1));
  }
  __syncthreads();

  filter.by_alpha = ByAlpha;
  const int column = threadIdx.x % warp_threads;
  const ColumnTaps<T, std::max(Count, 1)> columns(taps[column], source);
#pragma unroll 1
  for (int top = threadIdx.x / warp_threads * rows;
       top < min(tile.height, region.bottom() - tile.y); top += warps * rows) {
    const Taps* down = taps + tile.width + top;
    const bool has_alpha = ByAlpha || output.rows.shape.format.alpha;
    if constexpr (Count > 0) {
      decltype(columns.load(source.rows, 0)) texels[rows][Count];
#pragma unroll
      for (int i = 0; i < rows * Count; ++i) {
        const Taps& own = down[i / Count];
        texels[i / Count][i % Count] = columns.load(
            source.rows,
            nearest(own.first + min(i % Count, own.count - 1), window.y, window.bottom()));
      }
#pragma unroll
      for (int j = 0; j < rows; ++j)
        write(output, tile.x + column, tile.y + top + j,
              result_of<ByAlpha>(filter, columns, down[j], texels[j], has_alpha));
    } else {
      const auto texel = [&](int x, int y) {
        return to_pixel(*texel_at<const T>(source.rows, nearest(x, window.x, window.right()),
                                           nearest(y, window.y, window.bottom())));
      };
      const Pixel sum =
          sum_down(*down, [&](int y) { return sum_across(texel, taps[column], y, ByAlpha); });
      write(output, tile.x + column, tile.y + top, to_texel<T>(filter.finish(sum), has_alpha));
    }
  }
}

/// The most that any result has, where `most_taps` is only a bound.
int taps_of(const ResizeAxis& axis) {
  if (axis.filter != ResizeFilter::area || axis.two_taps) return axis.most_taps();
  const std::int64_t latest_start = axis.to - std::gcd(axis.from, axis.to);
  return static_cast<int>(divide_up<std::int64_t>(latest_start + axis.from, axis.to));
}

template <class T, bool ByAlpha, int Count = 2>
void launch_as(const Resize& filter, const KernelJob& job) {
  if constexpr (Count > 0) {
    if (std::max(taps_of(filter.across), taps_of(filter.down)) > Count)
      return launch_as<T, ByAlpha, (Count + 1) % 5>(filter, job);
  }
  job.in_bands([&](const Target& band) {
    constexpr int rows = thread_rows<T, Count>;
    const Strips strips{warp_threads, most_tile_rows / 2 - rows, block_threads, 0, rows};
    Size tile = strips.over(band.region(), gather_kernel<T, ByAlpha, Count>, job.limits).size;
    // Two taps are too little work to hide a second round of loads.
    tile.height = std::min(tile.height, Count == 2 ? warps * rows : most_tile_rows / rows * rows);
    const Tiling tiling(band.region(), tile);
    launch(gather_kernel<T, ByAlpha, Count>, {tiling.count}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

bool suits_gathering(const ResizeAxis& axis) {
  const double step = static_cast<double>(axis.from) / axis.to;
  if (step < 2 || axis.most_taps() >= step + 2) return false;
  if (axis.filter != ResizeFilter::area || axis.two_taps || step >= 8) return true;
  // Small areas pay only in the unrolled sums.
  return taps_of(axis) <= 4;
}

}  // namespace

bool launch_gather(const Resize& filter, const KernelJob& job) {
  if (!suits_gathering(filter.across) || !suits_gathering(filter.down) ||
      std::int64_t{filter.across.most_taps()} * filter.down.most_taps() > most_gathered_taps) {
    return false;
  }
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (T::channels == 4) {
      if (filter.by_alpha) return launch_as<T, true>(filter, job);
    }
    launch_as<T, false>(filter, job);
  });
  return true;
}

}  // namespace warplight
