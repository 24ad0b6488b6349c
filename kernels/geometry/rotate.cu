// Turning by any angle, which is bound by arithmetic. A block copies the box that its square of
// results lies over into shared memory, with the border applied, so no tap tests a coordinate. The
// filter is a constant of the kernel, so the definition's loops unroll and its weights stay in
// registers.

#include <array>

#include "core/ops/rotate.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int tile_side = warp_threads;
constexpr int warps = block_threads / warp_threads;

/// At 45 degrees, with Lanczos.
constexpr int longest_box_side = 54;

/// The source pixels under a tile, and how they lie in shared memory.
struct Box {
  explicit Box(const Rotate& filter) {
    // One more each way is for the rounding of a corner.
    reach = (filter.filter == ResizeFilter::nearest
                 ? 1
                 : interpolation_taps(filter.filter, 0, 0).count / 2) +
            1;
    side = filter.spread(tile_side - 1) + 2 * reach + 1;
    // A warp reads along a slanted line. Where that is nearly level, each column has a bank to
    // itself. Otherwise a step to the next row moves on by one bank, as a step sideways does.
    const int skew = filter.is_nearly_level() ? 0 : filter.reads_upwards() ? -1 : 1;
    pitch = 2 * warp_threads + skew;
  }

  int reach;
  int side;
  int pitch;
};

template <class T>
struct SharedTexels {
  __device__ const T& texel(int x, int y) const { return texels[(y - top) * pitch + (x - left)]; }
  __device__ Pixel operator()(int x, int y) const { return to_pixel(texel(x, y)); }

  T* texels;
  int left;
  int top;
  int pitch;
};

/// For a box that lies inside the window. All loads are in flight before the first store.
template <class T>
__device__ __forceinline__ void copy_inner_box(const Rows& rows, Rect box,
                                               const SharedTexels<T>& shared) {
  constexpr int each = 2 * divide_up(longest_box_side, warps);
  T texels[each];
  const auto each_own = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < each; ++i) {
      const int column = threadIdx.x % warp_threads + i % 2 * warp_threads;
      const int row = threadIdx.x / warp_threads + i / 2 * warps;
      if (column < box.width && row < box.height) visit(texels[i], column, row);
    }
  };
  each_own([&](T& texel, int column, int row) {
    texel = *texel_at<const T>(rows, box.x + column, box.y + row);
  });
  each_own(
      [&](T texel, int column, int row) { shared.texels[row * shared.pitch + column] = texel; });
}

template <class T, ResizeFilter Filter, bool ByAlpha>
__global__ void __launch_bounds__(block_threads)
    rotate_kernel(Rotate filter, const Box box, const __grid_constant__ BorderedTexels<T> source,
                  const __grid_constant__ Target output, const Tiling tiling) {
  filter.filter = Filter;
  filter.by_alpha = ByAlpha;
  const Rect tile = tiling.tile();
  const auto end = [](bool far) { return far ? tile_side - 1 : 0; };
  const int left =
      Rotate::whole_of(filter.source_x(tile.x + end(filter.cos < 0), tile.y + end(filter.sin < 0)));
  const int top =
      Rotate::whole_of(filter.source_y(tile.x + end(filter.sin > 0), tile.y + end(filter.cos < 0)));
  const Rect read{left - box.reach + 1, top - box.reach + 1, box.side, box.side};
  const SharedTexels<T> shared{reinterpret_cast<T*>(shared_memory()), read.x, read.y, box.pitch};
  const int lane = threadIdx.x % warp_threads;
  const int warp = threadIdx.x / warp_threads;
  if (read.overlap(source.rows.shape.bounds()).size().area() == 0) {
    for (int row = warp; row < tile_side; row += warps)
      write(output, tile.x + lane, tile.y + row, to_texel<T>({}, ByAlpha));
    return;
  }

  if (read.overlap(source.rows.window).size().area() == read.size().area()) {
    copy_inner_box(source.rows, read, shared);
  } else {
    for (int row = warp; row < box.side; row += warps) {
      for (int column = lane; column < box.side; column += warp_threads)
        shared.texels[row * box.pitch + column] = source.texel(read.x + column, read.y + row);
    }
  }
  __syncthreads();

#pragma unroll 1
  for (int row = warp; row < tile_side; row += warps) {
    const int x = tile.x + lane;
    const int y = tile.y + row;
    write(output, x, y, to_texel<T>(filter.at(shared, x, y), ByAlpha));
  }
}

template <class T, bool ByAlpha>
void launch_as(const Rotate& filter, const KernelJob& job) {
  using enum ResizeFilter;
  const std::array kernels = {rotate_kernel<T, nearest, ByAlpha>, rotate_kernel<T, linear, ByAlpha>,
                              rotate_kernel<T, cubic, ByAlpha>, rotate_kernel<T, lanczos, ByAlpha>};
  const Box box(filter);
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), {tile_side, tile_side});
    launch(kernels.at(static_cast<std::size_t>(filter.filter)),
           {tiling.count, block_threads, sizeof(T) * box.pitch * box.side}, job.stream, filter, box,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

void launch_filter(const Rotate& filter, const KernelJob& job) {
  if (launch_byte_rotation(filter, job)) return;
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (T::channels == 4) {
      if (filter.by_alpha) return launch_as<T, true>(filter, job);
    }
    launch_as<T, false>(filter, job);
  });
}

}  // namespace warplight
