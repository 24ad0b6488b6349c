// Exact distances. They are bound by instructions, of which a pixel takes about as many at any
// distance.
//
// A column's black pixels are a bit each, with the nearest above and below every 32 rows, so any
// pixel's height over black takes three loads. Along a row, the column that holds the nearest black
// never moves left as the pixel moves right. So a warp finds that column for the two ends of its 32
// pixels, and tries only the columns between those.

#include "core/ops/distance.h"
#include "kernels/access/walk.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

using Metric = DistanceTransform::Metric;

constexpr int group_rows = 32;
constexpr int warps = block_threads / warp_threads;
/// What a warp takes of a row.
constexpr int span = 8 * warp_threads;

struct Columns {
  explicit Columns(Size size)
      : pitch(round_up(size.width, warp_threads)), groups(divide_up(size.height, group_rows)) {}

  [[nodiscard]] std::size_t entries() const { return std::size_t(pitch) * groups; }
  [[nodiscard]] std::size_t bytes() const { return 3 * entries() * sizeof(int); }
  void place_in(const Buffer& memory) {
    above = reinterpret_cast<int*>(memory.get());
    below = above + entries();
    blacks = reinterpret_cast<std::uint32_t*>(below + entries());
  }

  int pitch;
  int groups;
  // For each column of each group of rows:
  std::uint32_t* blacks = nullptr;
  int* above = nullptr;  ///< The row of the last black before the group.
  int* below = nullptr;
};

__global__ void __launch_bounds__(block_threads)
    blacks_kernel(const __grid_constant__ Rows input, const Columns columns, const Tiling tiling) {
  const Size size = input.shape.size;
  const int x = tiling.tile().x + 4 * (threadIdx.x % warp_threads);
  const int group = tiling.tile().y + threadIdx.x / warp_threads;
  if (x >= size.width || group >= columns.groups) return;
  // Byte i of each has eight rows of column i.
  std::uint32_t eights[4] = {};
#pragma unroll
  for (int row = 0; row < group_rows; ++row) {
    const int y = group * group_rows + row;
    const auto four =
        load_vector<std::uint32_t>(texel_at<Gray8>(input, x, min(y, size.height - 1)));
    eights[row / 8] |= (y < size.height ? __vseteq4(four, 0) : 0) << (row % 8);
  }
  const auto column = [&](int i) {
    return pack_bytes(eights[0] >> 8 * i, eights[1] >> 8 * i, eights[2] >> 8 * i,
                      eights[3] >> 8 * i);
  };
  store_vector(columns.blacks + group * columns.pitch + x,
               make_uint4(column(0), column(1), column(2), column(3)));
}

/// Of each two blocks, one goes down its columns and the other up.
__global__ void nearest_kernel(const DistanceTransform filter, const Columns columns) {
  const int x = blockIdx.x / 2 * blockDim.x + threadIdx.x;
  if (x >= filter.size.width) return;
  const bool upwards = blockIdx.x % 2 == 1;
  const auto group_of = [&](int i) { return upwards ? columns.groups - 1 - i : i; };
  int* const out = upwards ? columns.below : columns.above;
  int nearest = upwards ? filter.size.height + filter.none() : -filter.none();
  walk<32>(
      columns.groups,
      [&](int i) { return __ldg(columns.blacks + group_of(i) * columns.pitch + x); },
      [&](int i, std::uint32_t blacks) {
        out[group_of(i) * columns.pitch + x] = nearest;
        if (blacks != 0)
          nearest = group_of(i) * group_rows + (upwards ? __ffs(blacks) - 1 : 31 - __clz(blacks));
      });
}

template <class Whole>
struct Row {
  /// The height over black in a column. Past the image's sides there is none.
  __device__ __forceinline__ int height(int x) const {
    const int entry = y / group_rows * columns.pitch + std::clamp(x, 0, filter.size.width - 1);
    const std::uint32_t blacks = __ldg(columns.blacks + entry);
    const int above = y - __ldg(columns.above + entry);
    const int below = __ldg(columns.below + entry) - y;
    const std::uint32_t upper = blacks << (group_rows - 1 - y % group_rows);
    const std::uint32_t lower = blacks >> (y % group_rows);
    const int least = min(upper != 0 ? __clz(upper) : above, lower != 0 ? __ffs(lower) - 1 : below);
    return x >= 0 && x < filter.size.width ? min(least, filter.none()) : filter.none();
  }
  __device__ __forceinline__ Whole rank(int across, int down) const {
    return filter.rank<Whole>(across, down);
  }

  /// With the whole warp: the leftmost column that holds a nearest black of pixel `x`. It is known
  /// not to lie left of `from`.
  __device__ __forceinline__ int nearest_column(int x, int from) const {
    Whole best = std::numeric_limits<Whole>::max();
    int found = 0;
    const auto take = [&](Whole other, int column) {
      if (other < best || (other == best && column < found)) found = column;
      best = min(best, other);
    };
    const auto look_at = [&](int column) {
      if (column >= from && column < filter.size.width)
        take(rank(x - column, height(column)), column);
    };
    for (int away = max(from - x - 1, 0); x - away >= from || x + away < filter.size.width;
         away += warp_threads) {
      if (__any_sync(all_lanes, best < rank(away, 0))) break;
      look_at(x - away - lane);
      look_at(x + away + lane + 1);
    }
#pragma unroll
    for (int step = 1; step < warp_threads; step *= 2)
      take(__shfl_xor_sync(all_lanes, best, step), __shfl_xor_sync(all_lanes, found, step));
    return found;
  }

  /// For each lane's own pixel `x`, among those columns.
  __device__ __forceinline__ Whole best_among(int x, int first, int last, int* heights) const {
    Whole best = std::numeric_limits<Whole>::max();
    for (; first <= last; first += warp_threads) {
      __syncwarp();
      heights[lane] = height(first + lane);
      __syncwarp();
      for (int i = 0; i < warp_threads && first + i <= last; i += 4) {
        const auto four = load_vector<Run<int, 4>>(heights + i);
#pragma unroll
        for (int k = 0; k < 4; ++k) best = min(best, rank(x - (first + i + k), four.at[k]));
      }
    }
    return best;
  }

  /// The same where no pixel is further than `reach` from black, which is at most 32.
  __device__ __forceinline__ Whole best_near(int x, int own, int reach, int* heights) const {
    __syncwarp();
    heights[lane] = height(x - warp_threads);
    heights[warp_threads + lane] = own;
    heights[2 * warp_threads + lane] = height(x + warp_threads);
    __syncwarp();
    const int* middle = heights + warp_threads + lane;
    Whole best = rank(0, own);
    for (int away = 1; away < reach; ++away)
      best = min(best, rank(away, min(middle[-away], middle[away])));
    return best;
  }

  DistanceTransform filter;
  Columns columns;
  int y;
  int lane;
};

template <Metric Kind, class Whole>
__global__ void __launch_bounds__(block_threads)
    rows_kernel(DistanceTransform filter, const Columns columns,
                const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ alignas(16) int all_heights[warps][3 * warp_threads];
  filter.metric = Kind;
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  int* const heights = all_heights[threadIdx.x / warp_threads];
  const Row<Whole> row{filter, columns, tile.y + static_cast<int>(threadIdx.x / warp_threads),
                       static_cast<int>(threadIdx.x % warp_threads)};
  if (row.y >= region.bottom()) return;
  int from = 0;
  bool follows_search = false;
  for (int left = tile.x; left < min(tile.right(), region.right()); left += warp_threads) {
    const int last = min(left + warp_threads, filter.size.width) - 1;
    const int x = left + row.lane;
    const int own = row.height(x);
    int reach = x <= last ? own : 0;
#pragma unroll
    for (int step = 1; step < warp_threads; step *= 2)
      reach = max(reach, __shfl_xor_sync(all_lanes, reach, step));
    Whole best = row.rank(0, own);
    if (reach > warp_threads) {
      const int first = follows_search ? from : row.nearest_column(left, from);
      from = row.nearest_column(last, first);
      best = row.best_among(x, first, from, heights);
    } else if (reach > 1) {
      best = row.best_near(x, own, reach, heights);
    }
    follows_search = reach > warp_threads;
    write(output, x, row.y, Texel<float, 1>{filter.distance_of(best)});
  }
}

template <class Whole>
auto rows_kernel_for(Metric metric) {
  return metric == Metric::l2   ? rows_kernel<Metric::l2, Whole>
         : metric == Metric::l1 ? rows_kernel<Metric::l1, Whole>
                                : rows_kernel<Metric::c, Whole>;
}

}  // namespace

std::size_t distance_bytes(Size size) { return Columns(size).bytes(); }

void launch_filter(const DistanceTransform& filter, const KernelJob& job) {
  Columns columns(filter.size);
  const Buffer memory = job.pool.acquire(columns.bytes());
  columns.place_in(memory);
  const Tiling groups({0, 0, filter.size.width, columns.groups}, {4 * warp_threads, warps});
  launch(blacks_kernel, {groups.count}, job.stream, job.input, columns, groups);
  constexpr unsigned column_threads = 64;
  launch(nearest_kernel,
         {2 * divide_up<unsigned>(filter.size.width, column_threads), column_threads}, job.stream,
         filter, columns);
  // Two squares of this fit an int.
  constexpr int longest_in_a_word = 32000;
  const auto kernel = filter.none() <= longest_in_a_word
                          ? rows_kernel_for<int>(filter.metric)
                          : rows_kernel_for<long long>(filter.metric);
  // At worst a search for a column reads all of its row.
  job.in_bands(job.cost + filter.size.width / 8., 0, [&](const Target& band) {
    const Tiling tiling(band.region(), {span, warps});
    launch(kernel, {tiling.count}, job.stream, filter, columns, band, tiling);
  });
}

}  // namespace warplight
