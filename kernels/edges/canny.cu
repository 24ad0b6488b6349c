// Canny's tracing in three launches, for an edge of any length and shape, so the host never asks
// whether it has settled. Finding the ridges is bound by instructions.
//
// A warp traces each tile as 32 rows of 64 bits. That decides nearly every pixel. Only the weak
// ridges that leave their tile remain open, and those are joined by a lock-free union-find.

#include "core/ops/canny.h"
#include "kernels/access/by_pixel.cuh"

namespace warplight {
namespace {

/// An open pixel's node is its index plus one. Node 0 stands for every edge, and a root always
/// joins a lower one, so it stays the root of all that reach an edge.
struct Forest {
  static constexpr std::uint32_t strong = 0;

  __device__ std::uint32_t node(int x, int y) const { return std::uint32_t(y) * width + x + 1; }

  __device__ std::uint32_t root(std::uint32_t node) const {
    volatile std::uint32_t* links = parents;
    // Every thread would otherwise queue to read the one link of node 0.
    const auto parent_of = [&](std::uint32_t child) -> std::uint32_t {
      return child == strong ? +child : +links[child];
    };
    for (std::uint32_t parent = parent_of(node); parent != node;) {
      const std::uint32_t above = parent_of(parent);
      if (above != parent) links[node] = above;
      node = parent;
      parent = above;
    }
    return node;
  }

  __device__ void join(std::uint32_t a, std::uint32_t b) const {
    while ((a = root(a)) != (b = root(b))) {
      const std::uint32_t higher = max(a, b);
      const std::uint32_t lower = min(a, b);
      a = atomicCAS(parents + higher, higher, lower);
      if (a == higher) return;
      b = lower;
    }
  }

  std::uint32_t* parents;
  int width;
};

constexpr Size mark_tile{64, warp_threads};
constexpr int thread_rows = mark_tile.area() / block_threads;

/// One row of a tile, with its leftmost pixel in the lowest bit.
struct alignas(16) RowBits {
  std::uint64_t edge;
  std::uint64_t open;
};

/// All tiles' rows, tile by tile.
struct Bitmap {
  __device__ RowBits& row_of(int x, int y) const {
    return rows[(std::size_t{tiles_across} * (y / mark_tile.height) + x / mark_tile.width) *
                    mark_tile.height +
                y % mark_tile.height];
  }
  /// From that pixel on.
  __device__ RowBits from(int x, int y) const {
    const RowBits row = row_of(x, y);
    return {row.edge >> x % mark_tile.width, row.open >> x % mark_tile.width};
  }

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

__device__ __forceinline__ void trace_tile(std::uint64_t ridges, std::uint64_t strong, Rect tile,
                                           const Bitmap& bitmap, const Forest& forest) {
  const int y = tile.y + threadIdx.x;
  const std::uint64_t edge = flooded(strong, ridges);
  const std::uint64_t weak = ridges & ~edge;
  const std::uint64_t rim = y == tile.y || y == tile.bottom() - 1 ? ~0ULL : 1ULL << 63 | 1;
  const std::uint64_t open = flooded(weak & rim, weak);
  bitmap.row_of(tile.x, y) = {edge, open};
  for (std::uint64_t left = open; left != 0; left &= left - 1) {
    const std::uint32_t node = forest.node(tile.x + __ffsll(left) - 1, y);
    forest.parents[node] = node;
  }
}

template <class T>
__global__ void __launch_bounds__(block_threads)
    mark_kernel(const Canny filter, const __grid_constant__ BorderedTexels<T> source,
                const Bitmap bitmap, const Forest forest, const Tiling tiling) {
  constexpr Size grown{mark_tile.width + 2, mark_tile.height + 2};
  __shared__ float magnitudes[grown.height * grown.width];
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
  if (threadIdx.x >= warp_threads) return;
  trace_tile(*reinterpret_cast<const std::uint64_t*>(ridges[threadIdx.x]),
             *reinterpret_cast<const std::uint64_t*>(strong[threadIdx.x]), tile, bitmap, forest);
}

/// A thread that joins takes this many pixels of a row.
constexpr int joined_run = 8;

__global__ void join_kernel(const Size size, const Bitmap bitmap, const Forest forest,
                            const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int left = tile.x + threadIdx.x % (mark_tile.width / joined_run) * joined_run;
  const int y = tile.y + threadIdx.x / (mark_tile.width / joined_run);
  for (unsigned open = bitmap.from(left, y).open % (1 << joined_run); open != 0; open &= open - 1) {
    const int x = left + __ffs(open) - 1;
    unsigned edges = 0;
    unsigned others = 0;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
      if (i == 4 || !Rect::of(size).contains(x + i % 3 - 1, y + i / 3 - 1)) continue;
      const RowBits near = bitmap.from(x + i % 3 - 1, y + i / 3 - 1);
      edges |= near.edge & 1;
      others |= (near.open & 1) << i;
    }
    if (edges != 0) forest.join(forest.node(x, y), Forest::strong);
    // The three above and the one to the left. The other four join this one themselves.
    for (others &= 0xF; others != 0; others &= others - 1) {
      const int i = __ffs(others) - 1;
      forest.join(forest.node(x, y), forest.node(x + i % 3 - 1, y + i / 3 - 1));
    }
  }
}

template <class T>
__global__ void paint_kernel(const Bitmap bitmap, const Forest forest,
                             const __grid_constant__ Rows input,
                             const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int count = run_texels<T>;
  const Rect tile = tiling.tile();
  const int x = tile.x + threadIdx.x % (tile.width / count) * count;
  const int y = tile.y + threadIdx.x / (tile.width / count);
  if (x >= output.region().right() || y >= output.region().bottom()) return;
  const RowBits bits = bitmap.from(x, y);
  unsigned edge = bits.edge;
  for (unsigned open = bits.open % (1 << count); open != 0; open &= open - 1) {
    if (forest.root(forest.node(x + __ffs(open) - 1, y)) == Forest::strong) edge |= open & -open;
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
  const Forest forest{reinterpret_cast<std::uint32_t*>(memory.get() + bitmap_bytes(filter.size)),
                      filter.size.width};
  with_texel_type(job.input, [&]<class T>() {
    const std::size_t shared = Tile<T>::bytes_for(mark_tile, {Canny::reach, Canny::reach});
    launch(mark_kernel<T>, {tiling.count, block_threads, shared}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, bitmap, forest, tiling);
    launch(join_kernel, {tiling.count}, job.stream, filter.size, bitmap, forest, tiling);
    const Tiling runs(job.output.region(), {16 * run_texels<T>, block_threads / 16});
    launch(paint_kernel<T>, {runs.count}, job.stream, bitmap, forest, job.input, job.output, runs);
  });
}

}  // namespace warplight
