// Canny's tracing in three launches, for an edge of any length and shape, so the host never asks
// whether it has settled. Finding the ridges is bound by instructions.
//
// A warp traces each tile as 32 rows of 64 bits. That decides nearly every pixel. Only the weak
// ridges that leave their tile remain open, and those are joined by a lock-free union-find.

#include "core/ops/canny.h"
#include "kernels/access/by_pixel.cuh"
#include "kernels/access/forest.cuh"

namespace warplight {
namespace {

/// Each open pixel has a node, and a tile's follow one another. Node 0 stands for every edge, so it
/// stays the root of all that reach an edge.
struct RidgeLinks {
  static constexpr std::uint32_t strong = 0;

  /// Every thread would otherwise queue to read the one link of node 0.
  static __device__ bool is_always_root(std::uint32_t node) { return node == strong; }
  __device__ std::uint32_t* link_of(std::uint32_t node) const { return parents + node; }

  std::uint32_t* parents;
};
using Ridges = Forest<RidgeLinks>;

constexpr Size mark_tile{64, warp_threads};
constexpr int thread_rows = mark_tile.area() / block_threads;

/// One row of a tile, with its leftmost pixel in the lowest bit.
struct RowBits {
  /// From that pixel on.
  __device__ RowBits from(int x) const {
    return {edge >> x, open >> x, node + __popcll(open & ((1ULL << x) - 1))};
  }

  std::uint64_t edge;
  std::uint64_t open;
  std::uint32_t node;  ///< Of the first that is open.
};

/// All tiles' rows, tile by tile.
struct Bitmap {
  __device__ RowBits& row_of(int x, int y) const {
    return rows[(std::size_t{tiles_across} * (y / mark_tile.height) + x / mark_tile.width) *
                    mark_tile.height +
                y % mark_tile.height];
  }
  __device__ RowBits from(int x, int y) const { return row_of(x, y).from(x % mark_tile.width); }

  RowBits* rows;
  unsigned tiles_across;
};

/// The pixels `within` that the seeds among them reach. Each lane has a row.
__device__ __forceinline__ std::uint64_t flooded(std::uint64_t seeds, std::uint64_t within) {
  for (std::uint64_t before = 0; __any_sync(all_lanes, seeds != before);) {
    before = seeds;
    const std::uint64_t near =
        seeds | __shfl_up_sync(all_lanes, seeds, 1) | __shfl_down_sync(all_lanes, seeds, 1);
    seeds = (near | near << 1 | near >> 1) & within;
  }
  return seeds;
}

/// The calling lane's row. Its nodes count from 1.
__device__ __forceinline__ RowBits traced(std::uint64_t ridges, std::uint64_t strong) {
  const std::uint64_t edge = flooded(strong, ridges);
  const std::uint64_t weak = ridges & ~edge;
  const std::uint64_t rim = threadIdx.x % (mark_tile.height - 1) == 0 ? ~0ULL : 1ULL << 63 | 1;
  const std::uint64_t open = flooded(weak & rim, weak);
  const std::uint32_t count = __popcll(open);
  std::uint32_t up_to_here = count;
#pragma unroll
  for (int step = 1; step < warp_threads; step *= 2) {
    const std::uint32_t above = __shfl_up_sync(all_lanes, up_to_here, step);
    up_to_here += static_cast<int>(threadIdx.x) >= step ? above : 0;
  }
  return {edge, open, 1 + up_to_here - count};
}

/// Joins an open pixel to those above it and on its left, in its own tile. The others join it
/// themselves, and so do any two of these that touch.
__device__ __forceinline__ void join_within(const RowBits* rows, const Ridges& forest, int x,
                                            int y) {
  const auto is_open = [&](int u, int v) {
    return Rect::of(mark_tile).contains(u, v) && (rows[v].open >> u & 1) != 0;
  };
  const std::uint32_t own = rows[y].from(x).node;
  const std::uint32_t above = rows[max(y - 1, 0)].from(x).node;
  if (is_open(x, y - 1)) return forest.join(own, above);
  if (is_open(x + 1, y - 1)) forest.join(own, above);
  if (is_open(x - 1, y - 1) || is_open(x - 1, y))
    forest.join(own, is_open(x - 1, y - 1) ? above - 1 : own - 1);
}

/// Gives the tile's open pixels their parents, which it first finds in shared memory. The thread's
/// own pixels lie down a column.
__device__ __forceinline__ void plant(const RowBits* rows, const Ridges& local, int x, int top,
                                      std::uint32_t* parents, std::uint32_t skipped) {
  const RowBits& last = rows[mark_tile.height - 1];
  const std::uint32_t end = last.node + __popcll(last.open);
  if (end == 1) return;
  for (std::uint32_t node = 1 + threadIdx.x; node < end; node += block_threads)
    local.parents[node] = node;
  unsigned open = 0;
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) open |= (rows[top + j].open >> x & 1) << j;
  __syncthreads();
  for (; open != 0; open &= open - 1) join_within(rows, local, x, top + __ffs(open) - 1);
  __syncthreads();
  for (std::uint32_t node = 1 + threadIdx.x; node < end; node += block_threads)
    parents[skipped + node] = skipped + local.root(node);
}

template <class T>
__global__ void __launch_bounds__(block_threads)
    mark_kernel(const Canny filter, const __grid_constant__ BorderedTexels<T> source,
                const Bitmap bitmap, const Ridges forest, const Tiling tiling) {
  constexpr Size grown{mark_tile.width + 2, mark_tile.height + 2};
  __shared__ float magnitudes[grown.height * grown.width];
  __shared__ RowBits rows[mark_tile.height];
  __shared__ alignas(8) std::uint32_t ridges[mark_tile.height][2];
  __shared__ alignas(8) std::uint32_t strong[mark_tile.height][2];
  const Rect tile = Rect{tiling.tile().x, tiling.tile().y, mark_tile.width, mark_tile.height};
  const Tile<T> input(shared_memory(), source, tile, {Canny::reach, Canny::reach});
  const auto place_of = [&](int column, int row) { return (row + 1) * grown.width + column + 1; };
  const auto keep = [&](Gradient slope, int column, int row) {
    magnitudes[place_of(column, row)] = filter.magnitude(slope, tile.x + column, tile.y + row);
  };

  const int column = threadIdx.x % tile.width;
  const int top = threadIdx.x / tile.width * thread_rows;
  Gradient slopes[thread_rows];
#pragma unroll
  for (int j = 0; j < thread_rows; ++j)
    slopes[j] = sobel_at(input, tile.x + column, tile.y + top + j);
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) keep(slopes[j], column, top + j);
  // The ring round the tile: its top and bottom by turns, and then its sides.
  if (const int along = threadIdx.x / 2, far = threadIdx.x % 2; along < grown.width + tile.height) {
    const int x = along < grown.width ? along - 1 : far * (tile.width + 1) - 1;
    const int y = along < grown.width ? far * (tile.height + 1) - 1 : along - grown.width;
    keep(sobel_at(input, tile.x + x, tile.y + y), x, y);
  }
  __syncthreads();

#pragma unroll
  for (int j = 0; j < thread_rows; ++j) {
    const Canny::Mark mark = filter.mark(
        slopes[j], [&](int dx, int dy) { return magnitudes[place_of(column + dx, top + j + dy)]; });
    const bool is_inside =
        tile.x + column < filter.size.width && tile.y + top + j < filter.size.height;
    ridges[top + j][column / warp_threads] =
        __ballot_sync(all_lanes, is_inside && mark != Canny::Mark::none);
    strong[top + j][column / warp_threads] =
        __ballot_sync(all_lanes, is_inside && mark == Canny::Mark::strong);
  }
  __syncthreads();
  // There is room for all the pixels of the tiles before this one.
  const std::uint32_t skipped = std::uint32_t(tile.y) * filter.size.width +
                                tile.x * min(tile.height, filter.size.height - tile.y);
  if (threadIdx.x < warp_threads) {
    const RowBits row = rows[threadIdx.x] =
        traced(*reinterpret_cast<const std::uint64_t*>(ridges[threadIdx.x]),
               *reinterpret_cast<const std::uint64_t*>(strong[threadIdx.x]));
    bitmap.row_of(tile.x, tile.y + threadIdx.x) = {row.edge, row.open, skipped + row.node};
  }
  __syncthreads();
  plant(rows, {{reinterpret_cast<std::uint32_t*>(magnitudes)}}, column, top, forest.parents,
        skipped);
}

constexpr unsigned rim_threads = 2 * (mark_tile.width + mark_tile.height);

/// Each thread joins a pixel of a tile's rim to its neighbours in other tiles. It is bound by the
/// latency of following parents.
__global__ void join_kernel(const Size size, const Bitmap bitmap, const Ridges forest,
                            const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int along = threadIdx.x / 2;
  const int far = threadIdx.x % 2;
  const int x = tile.x + (along < tile.width ? along : far * (tile.width - 1));
  const int y = tile.y + (along < tile.width ? far * (tile.height - 1) : along - tile.width);
  const RowBits own = bitmap.from(x, y);
  if ((own.open & 1) == 0) return;
  bool meets_edge = false;
  unsigned others = 0;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const int u = x + i % 3 - 1;
    const int v = y + i / 3 - 1;
    if (tile.contains(u, v) || !Rect::of(size).contains(u, v)) continue;
    const RowBits near = bitmap.from(u, v);
    meets_edge |= (near.edge & 1) != 0;
    others |= (near.open & 1) << i;
  }
  if (meets_edge) forest.join(own.node, Ridges::strong);
  // The three above and the one to the left. The other four join this one themselves.
  for (others &= 0xF; others != 0; others &= others - 1) {
    const int i = __ffs(others) - 1;
    forest.join(own.node, bitmap.from(x + i % 3 - 1, y + i / 3 - 1).node);
  }
}

template <class T>
__global__ void paint_kernel(const Bitmap bitmap, const Ridges forest,
                             const __grid_constant__ Rows input,
                             const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int count = run_texels<T>;
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x % (tile.width / count) * count;
  const int y = tile.y + threadIdx.x / (tile.width / count);
  if (x >= output.region().right() || y >= output.region().bottom()) return;
  const RowBits bits = bitmap.from(x, y);
  unsigned edge = bits.edge;
  std::uint32_t node = bits.node;
  for (unsigned open = bits.open % (1 << count); open != 0; open &= open - 1) {
    if (forest.root(node++) == Ridges::strong) edge |= open & -open;
  }
  auto run = PackedRun<T>::of(
      [&](int i) { return Pixel{}.with_gray((edge >> i & 1) != 0 ? T::full : 0); }, false);
  if (input.shape.format.alpha)
    run = run.with_alpha_of(load_vector<PackedRun<T>>(texel_at<T>(input, x, y)));
  write(output, x, y, run);
}

std::size_t bitmap_bytes(Size size) {
  return sizeof(RowBits) * mark_tile.height * Tiling(Rect::of(size), mark_tile).count;
}

struct Marking {
  template <class Source>
  __device__ Pixel at(const Source& source, int x, int y) const {
    return filter.marked(source, x, y, full);
  }

  static constexpr Border border = Canny::border;
  Canny filter;
  float full;
};

}  // namespace

std::size_t tracing_bytes(Size size) {
  return bitmap_bytes(size) + (size.area() + 1) * sizeof(std::uint32_t);
}

void launch_filter(const Canny& filter, const KernelJob& job) {
  if (filter.task != Task::all) {
    return with_texel_type(job.input, [&]<class T>() {
      launch_tiled<T>(Marking{filter, T::full}, Canny::reach, job);
    });
  }
  const Buffer memory = job.pool.acquire(tracing_bytes(filter.size));
  const Tiling tiling(Rect::of(filter.size), mark_tile);
  const Bitmap bitmap{reinterpret_cast<RowBits*>(memory.get()), tiling.columns};
  const Ridges forest{{reinterpret_cast<std::uint32_t*>(memory.get() + bitmap_bytes(filter.size))}};
  with_texel_type(job.input, [&]<class T>() {
    const std::size_t shared = Tile<T>::bytes_for(mark_tile, {Canny::reach, Canny::reach});
    launch(mark_kernel<T>, {tiling.count, block_threads, shared}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, bitmap, forest, tiling);
    launch(join_kernel, {tiling.count, rim_threads}, job.stream, filter.size, bitmap, forest,
           tiling);
    const Tiling runs(job.output.region(), {16 * run_texels<T>, block_threads / 16});
    launch(paint_kernel<T>, {runs.count}, job.stream, bitmap, forest, job.input, job.output, runs);
  });
}

}  // namespace warplight
