// Crops, pads and stacks planes, all of which are bound by memory. A thread stores whole vectors,
// and has the loads of several rows in flight.

#include "core/ops/reframe.h"
#include "core/ops/split.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/cell.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int thread_rows = 4;
constexpr int tile_rows = thread_rows * block_threads / warp_threads;

/// From any column. It may read the word after the run.
template <class T>
__device__ __forceinline__ PackedRun<T> load_unaligned(const Rows& rows, int x, int y) {
  if (x % run_texels<T> == 0) return load_run<T>(rows, x, y);
  Run<Cell<T>, run_texels<T> / Cell<T>::texels> cells;
#pragma unroll
  for (int i = 0; i < run_texels<T> / Cell<T>::texels; ++i)
    cells.at[i] = Cell<T>::load(texel_at<const T>(rows, 0, y), x + i * Cell<T>::texels);
  return reinterpret<PackedRun<T>>(cells);
}

template <class T>
__global__ void __launch_bounds__(block_threads)
    reframe_kernel(const Reframe filter, const __grid_constant__ BorderedTexels<T> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int count = run_texels<T>;
  const Rect window = source.rows.window;
  const int x = tiling.tile().x + threadIdx.x % warp_threads * count;
  const int top = tiling.tile().y + threadIdx.x / warp_threads * thread_rows;
  if (x >= output.region().right()) return;
  const int from = x + filter.left;
  const bool has_alpha = output.rows.shape.format.alpha;
  const bool is_within = from >= window.x && from + count + Cell<T>::texels - 1 < window.right();
  const bool is_margin =
      filter.border == Border::zero && (from + count <= 0 || from >= filter.size.width);
  const auto fill = PackedRun<T>::of([&](int) { return filter.fill; }, has_alpha);
  PackedRun<T> runs[thread_rows];
  int rows[thread_rows];
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    rows[row] = source.row(top + row + filter.top);
    runs[row] = is_within && rows[row] != outside_image
                    ? load_unaligned<T>(source.rows, from, rows[row])
                    : fill;
  }
  if (!is_within && !is_margin) {
    auto texels = reinterpret<Run<Run<T, count>, thread_rows>>(runs);
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int column = source.column(from + i);
#pragma unroll
      for (int row = 0; row < thread_rows; ++row) {
        if (column != outside_image && rows[row] != outside_image)
          texels.at[row].at[i] = *texel_at<const T>(source.rows, column, rows[row]);
      }
    }
    memcpy(runs, &texels, sizeof runs);
  }
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) write(output, x, top + row, runs[row]);
}

/// `read` is the part of the input that the region takes any plane of.
template <class Sample>
__global__ void __launch_bounds__(block_threads)
    split_kernel(const Split filter, const __grid_constant__ Rows input, const Rect read,
                 const __grid_constant__ Target output, const Tiling tiling) {
  const int x = tiling.tile().x + threadIdx.x % warp_threads * 4;
  const int top = tiling.tile().y + threadIdx.x / warp_threads * thread_rows;
  if (x >= read.right()) return;
  Run<Sample, 16> quads[thread_rows];
#pragma unroll
  for (int row = 0; row < thread_rows; ++row)
    quads[row] = reinterpret<Run<Sample, 16>>(
        load_quad<Texel<Sample, 4>>(input, x, min(top + row, read.bottom() - 1)));
#pragma unroll
  for (int i = 0; i < 4 * thread_rows; ++i) {
    const int channel = i % 4;
    const int plane = channel == 3 ? filter.colours : channel;
    const int y = plane * filter.height + top + i / 4;
    const Sample* samples = quads[i / 4].at + channel;
    if (filter.channel_of(plane) != channel || top + i / 4 >= read.bottom() ||
        y < output.region().y)
      continue;
    write(output, x, y,
          Run<Texel<Sample, 1>, 4>{{{samples[0]}, {samples[4]}, {samples[8]}, {samples[12]}}});
  }
}

}  // namespace

void launch_filter(const Reframe& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() {
    const Tiling tiling(job.output.region(), {warp_threads * run_texels<T>, tile_rows});
    launch(reframe_kernel<T>, {tiling.count}, job.stream, filter,
           BorderedTexels<T>{job.input, filter.border}, job.output, tiling);
  });
}

bool reads_packed(const Split& /*filter*/, Format /*format*/) { return true; }

void launch_filter(const Split& filter, const KernelJob& job) {
  const Rect read = filter.needs(job.output.region());
  const Tiling tiling(read, {4 * warp_threads, tile_rows});
  with_sample_type(job.input.shape.format.depth, [&]<class Sample>() {
    launch(split_kernel<Sample>, {tiling.count}, job.stream, filter, job.input, read, job.output,
           tiling);
  });
}

}  // namespace warplight
