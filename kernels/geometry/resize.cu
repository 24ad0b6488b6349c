// Resizing, which is bound by memory where it shrinks and by arithmetic where it grows. A block
// sums across each row that its tile has a tap on, once, into shared memory, and then sums those
// down. A thread keeps to one column for the first, so its taps stay in registers.
//
// Where an output pixel covers so many that too few threads would be left, the rows' sums go
// through a float image. Both ways add in the definition's order, and give its bits.
// resize_gather.cu takes the shrinks whose results share few pixels.

#include "core/ops/resize.h"
#include "kernels/access/walk.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/geometry/column_taps.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int tile_columns = warp_threads;
constexpr int most_tile_rows = 64;
constexpr int most_slots = 64;
constexpr int most_tiled_taps = 32;
constexpr int warps = block_threads / warp_threads;

/// A gap after every eight columns keeps both the writers and the readers off each other's banks.
constexpr int place_of(int column) { return column + column / 8; }
constexpr int slot_pitch = place_of(tile_columns);

/// How the input rows under a tile are given slots in shared memory.
struct Slots {
  explicit Slots(const ResizeAxis& down) : taps(down.most_taps()) {
    const double step = static_cast<double>(down.from) / down.to;
    apart = step > taps;
    // One more row may come in by rounding.
    const double rows_that_fit = apart ? most_slots / taps : (most_slots - taps - 1) / step + 1;
    rows = static_cast<int>(std::min<double>(rows_that_fit, most_tile_rows));
    count = apart ? rows * taps : static_cast<int>((rows - 1) * step) + taps + 1;
  }

  int taps;
  bool apart;  ///< Each result's rows have their own slots, and the rows between are never read.
  int rows;    ///< Of a tile.
  int count;
};

/// `Count` is at least the taps across, or 0 for any number.
template <class T, bool ByAlpha, int Count>
__global__ void __launch_bounds__(block_threads)
    resize_kernel(Resize filter, const Slots slots,
                  const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  using Sum = Texel<float, T::channels>;
  __shared__ Taps taps[tile_columns + most_tile_rows];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int rows = min(tile.height, region.bottom() - tile.y);
  if (const int i = threadIdx.x; i < tile_columns + rows) {
    const bool is_column = i < tile_columns;
    taps[i] = ResizeAxis(is_column ? filter.across : filter.down)
                  .taps(is_column ? std::clamp(tile.x + i, region.x, region.right() - 1)
                                  : tile.y + i - tile_columns);
  }
  __syncthreads();

  const Taps* down = taps + tile_columns;
  const int top = down[0].first;
  const int used =
      slots.apart ? rows * slots.taps : down[rows - 1].first + down[rows - 1].count - top;
  const int warp = threadIdx.x / warp_threads;
  const Taps& across = taps[threadIdx.x % warp_threads];
  Sum* const sums = reinterpret_cast<Sum*>(shared_memory());
  const auto row_of = [&](int i) {
    const int slot = warp + i * warps;
    // Only the interpolating filters leave rows out, and their counts are powers of two.
    return source.row(slots.apart
                          ? down[slot >> (__ffs(slots.taps) - 1)].first + (slot & (slots.taps - 1))
                          : top + slot);
  };
  const auto keep = [&](int i, Pixel sum) {
    sums[(warp + i * warps) * slot_pitch + place_of(threadIdx.x % warp_threads)] =
        pack_texel<Sum>(sum);
  };
  const int own_slots = divide_up(used - warp, warps);
  if constexpr (Count == 0) {
    const auto texel = [&](int x, int y) {
      return to_pixel(*texel_at<const T>(source.rows, x, y));
    };
    for (int i = 0; i < own_slots; ++i) keep(i, sum_across(texel, across, row_of(i), ByAlpha));
  } else {
    const ColumnTaps<T, Count> own(across, source);
    walk<std::clamp<int>(64 / (Count * sizeof(T)), 1, 4)>(
        own_slots, [&](int i) { return own.load(source.rows, row_of(i)); },
        [&](int i, const auto& texels) { keep(i, own.template sum<ByAlpha>(texels.at)); });
  }
  __syncthreads();

  filter.by_alpha = ByAlpha;
  constexpr int quads = tile_columns / 4;
  const int column = threadIdx.x % quads * 4;
  for (int row = threadIdx.x / quads; row < rows; row += block_threads / quads) {
    const Sum* first = sums + place_of(column) +
                       (slots.apart ? row * slots.taps : down[row].first - top) * slot_pitch;
    Pixel results[4];
#pragma unroll 2
    for (int k = 0; k < down[row].count; ++k) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        results[i] =
            add_weighted(results[i], down[row].weight(k), to_pixel(first[k * slot_pitch + i]));
      }
    }
    write(output, tile.x + column, tile.y + row,
          Packed<T, 4>::of([&](int i) { return filter.finish(results[i]); },
                           ByAlpha || output.rows.shape.format.alpha));
  }
}

template <class T, bool ByAlpha>
void launch_tiles(const Resize& filter, const KernelJob& job) {
  const int taps = filter.across.most_taps();
  const auto kernel = taps <= 2   ? resize_kernel<T, ByAlpha, 2>
                      : taps <= 4 ? resize_kernel<T, ByAlpha, 4>
                      : taps <= 5 ? resize_kernel<T, ByAlpha, 5>
                      : taps <= 8 ? resize_kernel<T, ByAlpha, 8>
                                  : resize_kernel<T, ByAlpha, 0>;
  const Slots slots(filter.down);
  const std::size_t shared = sizeof(float) * T::channels * slot_pitch * slots.count;
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), {tile_columns, slots.rows});
    launch(kernel, {tiling.count, block_threads, shared}, job.stream, filter, slots,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

constexpr Size sum_tile{8, block_threads / 8};

/// `sum_across` for the many taps of an area, which all lie in the image. Neighbouring threads read
/// far apart, so each load costs a line of the cache, and they take a vector at a time.
template <class T>
__device__ __forceinline__ Pixel sum_area(const Rows& rows, const Taps& taps, int y,
                                          bool by_alpha) {
  constexpr int count = 16 / sizeof(T);
  Pixel sum;
#pragma unroll 4
  for (int x = taps.first & -count; x < taps.first + taps.count; x += count) {
    const auto run = load_vector<Packed<T, count>>(texel_at<const T>(rows, x, y));
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int tap = x + i - taps.first;
      if (tap >= 0 && tap < taps.count)
        sum = add_weighted(sum, taps.weight(tap), by_alpha ? premultiplied(run[i]) : run[i]);
    }
  }
  return sum;
}

template <class T>
__global__ void rows_kernel(const Resize filter, const __grid_constant__ BorderedTexels<T> source,
                            const __grid_constant__ Rows sums, const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x % sum_tile.width;
  const int y = tiling.tile().y + threadIdx.x / sum_tile.width;
  if (!sums.window.contains(x, y)) return;
  using Sum = Texel<float, T::channels>;
  const Taps taps = filter.across.taps(x);
  *texel_at<Sum>(sums, x, y) = pack_texel<Sum>(
      taps.count > Taps::most_weights ? sum_area<T>(source.rows, taps, y, filter.by_alpha)
                                      : sum_across(source, taps, y, filter.by_alpha));
}

template <class T>
__global__ void columns_kernel(const Resize filter, const __grid_constant__ Rows sums,
                               const __grid_constant__ Target output, const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x % sum_tile.width;
  const int y = tiling.tile().y + threadIdx.x / sum_tile.width;
  if (!output.region().contains(x, y)) return;
  // So few threads are left that each must have many loads in flight.
  constexpr int batch = 16;
  const Taps taps = filter.down.taps(y);
  const Rect window = sums.window;
  Pixel sum;
  for (int first = 0; first < taps.count; first += batch) {
    Texel<float, T::channels> texels[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i)
      texels[i] = *texel_at<const Texel<float, T::channels>>(
          sums, x, nearest(taps.first + first + i, window.y, window.bottom()));
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first + i < taps.count)
        sum = add_weighted(sum, taps.weight(first + i), to_pixel(texels[i]));
    }
  }
  write(output, x, y, to_texel<T>(filter.finish(sum), output.rows.shape.format.alpha));
}

template <class T>
void launch_rows_then_columns(const Resize& filter, const KernelJob& job) {
  using Sum = Texel<float, T::channels>;
  const std::size_t scratch = sizeof(Sum) * divide_up(filter.down.from, filter.down.to);
  job.in_bands(job.cost, scratch, [&](const Target& band) {
    const Rect read = job.read_by(filter, band.region());
    const DeviceLayout layout(
        {{job.output.rows.shape.size.width, filter.down.length}, {Depth::f32}},
        {band.region().x, read.y, band.region().width, read.height}, T::channels);
    const OwnedRows sums = layout.in(job.pool.acquire(layout.bytes()));
    const Tiling rows(sums.rows.window, sum_tile, 1);
    launch(rows_kernel<T>, {rows.count}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, sums.rows, rows);
    const Tiling columns(band.region(), sum_tile, 1);
    launch(columns_kernel<T>, {columns.count}, job.stream, filter, sums.rows, band, columns);
  });
}

}  // namespace

void launch_filter(const Resize& filter, const KernelJob& job) {
  if (launch_gather(filter, job)) return;
  with_texel_type(job.input, [&]<class T>() {
    if (std::max(filter.across.most_taps(), filter.down.most_taps()) > most_tiled_taps) {
      return launch_rows_then_columns<T>(filter, job);
    }
    if constexpr (T::channels == 4) {
      if (filter.by_alpha) return launch_tiles<T, true>(filter, job);
    }
    launch_tiles<T, false>(filter, job);
  });
}

}  // namespace warplight
