#pragma once

#include "kernels/tile.cuh"
#include "kernels/writer.cuh"

// A square window under any associative rule, at a cost that does not depend on its size (van Herk,
// Gil and Werman). Cut an axis into segments as long as the window: every window is then the end of
// one segment joined to the start of the next. Nothing is subtracted, so it serves extremes and
// float sums, and the segments lie on image coordinates, so a region gives the same bits as the
// whole.
//
// It is bound by memory. A thread walks one segment of one column. The first pass stores its result
// transposed, so the second walks columns too.
//
// A Rule has a Value, `lift(texel)`, `join(a, b)` and `finish(value, original texel)`.
namespace warplight {

/// Loads are issued this many at a time, since a walk has little else to hide their latency.
constexpr int walk_batch = 8;

/// Calls `use(i, load(i))` for i from 0 up to `count`, in order.
template <class Load, class Use>
__device__ __forceinline__ void walk(int count, Load load, Use use) {
  for (int done = 0; done < count; done += walk_batch) {
    decltype(load(0)) values[walk_batch];
#pragma unroll
    for (int i = 0; i < walk_batch; ++i) {
      if (done + i < count) values[i] = load(done + i);
    }
#pragma unroll
    for (int i = 0; i < walk_batch; ++i) {
      if (done + i < count) use(done + i, values[i]);
    }
  }
}

/// Gives `store(x, y, value)` every window down the columns of `ends`, which it uses as scratch.
template <class Rule, class Load, class Store>
__device__ __forceinline__ void windows_down(int size, const Rows& ends, const Tiling& tiling,
                                             Load load, Store store) {
  using Value = typename Rule::Value;
  struct Both {
    Value entering;
    Value end;
  };
  const Rect area = ends.window;
  const int x = tiling.tile().x + threadIdx.x;
  const int first = tiling.tile().y * size;
  if (x < area.x || x >= area.right()) return;
  const auto inside = [&](int y) { return y >= area.y && y < area.bottom(); };

  Value value{};
  const int last = first + size - 1;
  walk(
      last + 1 - max(first, area.y), [&](int i) { return load(x, last - i - size / 2); },
      [&](int i, Value next) {
        value = i == 0 ? next : Rule::join(value, next);
        if (inside(last - i)) *texel_at<Value>(ends, x, last - i) = value;
      });
  if (inside(first)) store(x, first, value);
  walk(
      min(last, area.bottom() - 1) - first,
      [&](int i) {
        const int y = first + 1 + i;
        return Both{load(x, y + size - 1 - size / 2), *texel_at<Value>(ends, x, max(y, area.y))};
      },
      [&](int i, Both next) {
        value = i == 0 ? next.entering : Rule::join(value, next.entering);
        if (inside(first + 1 + i)) store(x, first + 1 + i, Rule::join(next.end, value));
      });
}

template <class Rule, class T>
__global__ void window_columns_kernel(const Rule rule, const int size,
                                      const __grid_constant__ BorderedTexels<T> source,
                                      const __grid_constant__ Rows ends,
                                      const __grid_constant__ Rows transposed,
                                      const Tiling tiling) {
  using Value = typename Rule::Value;
  windows_down<Rule>(
      size, ends, tiling, [&](int x, int y) { return rule.lift(source.texel(x, y)); },
      [&](int x, int y, Value value) { *texel_at<Value>(transposed, y, x) = value; });
}

template <class Rule, class T>
__global__ void window_rows_kernel(
    const Rule rule, const int size,
    const __grid_constant__ BorderedTexels<typename Rule::Value> transposed,
    const __grid_constant__ Rows ends, const __grid_constant__ Rows input,
    const __grid_constant__ Target output, const Tiling tiling) {
  windows_down<Rule>(
      size, ends, tiling, [&](int y, int x) { return transposed.texel(y, x); },
      [&](int y, int x, typename Rule::Value value) {
        write(output, x, y, rule.finish(value, *texel_at<const T>(input, x, y)));
      });
}

template <class T, class Rule>
void launch_running_window(const Rule& rule, int size, Border border, const KernelJob& job) {
  using Value = typename Rule::Value;
  constexpr int threads = 128;
  constexpr Format format{depth_of<typename Value::Sample>};
  const auto turned = [](Rect rect) { return Rect{rect.y, rect.x, rect.height, rect.width}; };
  const auto segments = [&](Rect area) {
    return Tiling(
        Rect::between(area.x, area.y / size, area.right(), (area.bottom() - 1) / size + 1),
        {threads, 1});
  };
  job.in_bands(job.pass.stages[0].arithmetic(), 2 * sizeof(Value), [&](const Target& band) {
    const Rect region = band.region();
    const Rect read = job.pass.needs(region);
    const Rect columns{read.x, region.y, read.width, region.height};
    const Shape shape{turned(job.input.shape.bounds()).size(), format};
    const DeviceLayout between(shape, turned(columns), Value::channels);
    const DeviceLayout column_ends(shape, columns, Value::channels);
    const DeviceLayout row_ends(shape, turned(region), Value::channels);
    const Buffer memory =
        job.pool.acquire(between.bytes() + std::max(column_ends.bytes(), row_ends.bytes()));
    const Buffer ends(memory, memory.get() + between.bytes());

    const Rows transposed = between.in(memory).rows;
    const Tiling down = segments(columns);
    launch(window_columns_kernel<Rule, T>, {down.count, threads}, job.stream, rule, size,
           BorderedTexels<T>{job.input, border}, column_ends.in(ends).rows, transposed, down);
    const Tiling across = segments(turned(region));
    launch(window_rows_kernel<Rule, T>, {across.count, threads}, job.stream, rule, size,
           BorderedTexels<Value>{transposed, border}, row_ends.in(ends).rows, job.input, band,
           across);
  });
}

}  // namespace warplight
