// Canny's tracing as connected components, by a lock-free union-find. An edge of any length and
// shape is finished in three launches, and the host never asks whether it has settled. It is bound
// by the latency of following parents, which halving each path on the way keeps short.

#include "core/ops/canny.h"
#include "kernels/access/by_pixel.cuh"

namespace warplight {
namespace {

/// A pixel's node is its index plus one. Node 0 is the parent of every strong pixel, and a root
/// always joins a lower one, so it stays the root of everything that is an edge.
struct Forest {
  static constexpr std::uint32_t strong = 0;
  static constexpr std::uint32_t no_ridge = ~0U;

  __device__ std::uint32_t node(int x, int y) const { return std::uint32_t(y) * width + x + 1; }

  __device__ std::uint32_t root(std::uint32_t node) const {
    volatile std::uint32_t* links = parents;
    for (std::uint32_t parent = links[node]; parent != node;) {
      const std::uint32_t above = links[parent];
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

constexpr Size mark_reach{Canny::reach, Canny::reach};

template <class T>
__global__ void __launch_bounds__(block_threads)
    mark_kernel(const Canny filter, const __grid_constant__ BorderedTexels<T> source,
                const Forest forest, const Tiling tiling) {
  const Tile<T> input(shared_memory(), source, tiling.tile(), Size{mark_reach});
  if (blockIdx.x == 0 && threadIdx.x == 0) forest.parents[Forest::strong] = Forest::strong;
  each_pixel(tiling.tile(), Rect::of(filter.size), [&](int x, int y) {
    const Canny::Mark mark = filter.mark(input, x, y);
    const std::uint32_t node = forest.node(x, y);
    forest.parents[node] = mark == Canny::Mark::none     ? Forest::no_ridge
                           : mark == Canny::Mark::strong ? Forest::strong
                                                         : node;
  });
}

__global__ void join_kernel(const Size size, const Forest forest, const Tiling tiling) {
  each_pixel(tiling.tile(), Rect::of(size), [&](int x, int y) {
    const std::uint32_t own = forest.parents[forest.node(x, y)];
    if (own == Forest::no_ridge) return;
    // The three above and the one to the left. The other four join this one themselves.
    for (int i = 0; i < 4; ++i) {
      const int u = x + i % 3 - 1;
      const int v = y + i / 3 - 1;
      if (!Rect::of(size).contains(u, v)) continue;
      const std::uint32_t other = forest.parents[forest.node(u, v)];
      if (other != Forest::no_ridge && other != own) forest.join(own, other);
    }
  });
}

struct Painting {
  template <class Source>
  __device__ Pixel at(const Source& source, int x, int y) const {
    const std::uint32_t parent = forest.parents[forest.node(x, y)];
    const bool edge = parent == Forest::strong ||
                      (parent != Forest::no_ridge && forest.root(parent) == Forest::strong);
    return source(x, y).with_gray(edge ? full : 0);
  }

  static constexpr Border border = Border::replicate;
  Forest forest;
  float full;
};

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

std::size_t tracing_bytes(Size size) { return (size.area() + 1) * sizeof(std::uint32_t); }

void launch_filter(const Canny& filter, const KernelJob& job) {
  if (filter.task != Task::all) {
    return with_texel_type(job.input, [&]<class T>() {
      launch_tiled<T>(Marking{filter, T::full}, Canny::reach, job);
    });
  }
  const Buffer memory = job.pool.acquire(tracing_bytes(filter.size));
  const Forest forest{reinterpret_cast<std::uint32_t*>(memory.get()), filter.size.width};
  const Tiling tiling(Rect::of(filter.size), by_pixel_tile);
  with_texel_type(job.input, [&]<class T>() {
    const std::size_t shared = Tile<T>::bytes_for(by_pixel_tile, mark_reach);
    launch(mark_kernel<T>, {tiling.count, block_threads, shared}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, forest, tiling);
    launch(join_kernel, {tiling.count}, job.stream, filter.size, forest, tiling);
    launch_direct<T>(Painting{forest, T::full}, job);
  });
}

}  // namespace warplight
