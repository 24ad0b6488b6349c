// Small filters in float: convolutions up to 9×9, separable means of up to 9 taps, and derivatives.
// The smallest are bound by memory and the rest by arithmetic, so each pixel is loaded and
// converted only once.
//
// A warp runs down a strip, and each thread has a vector of each row. A new row is added into all
// the results that are under way, each of which moves up a register as it is added to. Neighbours
// come by shuffle, so the first and last lanes only supply the halo. Weights are the kernel's
// arguments, which an instruction reads for nothing.

#include "core/ops/convolve.h"
#include "core/ops/derivative.h"
#include "core/ops/smoothing.h"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/mean_use.cuh"

namespace warplight {
namespace {

constexpr int largest_radius = 4;

/// A thread's pixels of one row, and `Radius` of its neighbours' on each side.
template <class T, int Radius, int Channels>
struct Line {
  static constexpr int count = run_texels<T>;

  __device__ __forceinline__ void set(int i, Pixel pixel) {
#pragma unroll
    for (int c = 0; c < Channels; ++c) values[Radius + i][c] = pixel.channel(c);
  }
  __device__ __forceinline__ void share() {
#pragma unroll
    for (int i = 0; i < Radius; ++i) {
#pragma unroll
      for (int c = 0; c < Channels; ++c) {
        values[i][c] = __shfl_up_sync(all_lanes, values[count + i][c], 1);
        values[Radius + count + i][c] = __shfl_down_sync(all_lanes, values[Radius + i][c], 1);
      }
    }
  }
  /// `sum` plus the weighted pixels round pixel `i`, from left to right.
  __device__ __forceinline__ Pixel add_to(Pixel sum, const float* weights, int i) const {
#pragma unroll
    for (int k = 0; k <= 2 * Radius; ++k) {
      const auto at = [&](int c) { return values[i + k][c < Channels ? c : 0]; };
      sum = add_weighted(sum, weights[k], {at(0), at(1), at(2), at(3)});
    }
    return sum;
  }

  float values[count + 2 * Radius][Channels];
};

/// The results that have had some of their rows: `[k]` has had k + 1.
template <class T, int Radius>
using UnderWay = Pixel[2 * Radius + 1][run_texels<T>];

template <class T, int Radius>
struct Convolution {
  static constexpr int radius = Radius;
  using State = UnderWay<T, Radius>;

  /// Takes in a row, and gives the result for the row `Radius` above it.
  template <class Original>
  __device__ __forceinline__ PackedRun<T> step(State& sums, const PackedRun<T>& row,
                                               Original original) const {
    Line<T, Radius, T::channels == 1 ? 1 : 3> line;
#pragma unroll
    for (int i = 0; i < line.count; ++i) line.set(i, row[i]);
    line.share();
#pragma unroll
    for (int k = 2 * Radius; k >= 0; --k) {
#pragma unroll
      for (int i = 0; i < line.count; ++i) {
        sums[k][i] =
            line.add_to(k == 0 ? Pixel{}.with_gray(offset) : sums[k - 1][i], weights[k], i);
      }
    }
    const auto result = PackedRun<T>::of([&](int i) { return sums[2 * Radius][i]; }, false);
    return has_alpha ? result.with_alpha_of(original()) : result;
  }

  float weights[2 * Radius + 1][2 * Radius + 1];
  float offset;
  bool has_alpha;
};

/// It sums in the definition's order, and so gives its bits, which a threshold on the mean needs.
template <class T, int Radius, bool ByAlpha>
struct Mean {
  static constexpr int radius = Radius;
  using State = UnderWay<T, Radius>;

  template <class Original>
  __device__ __forceinline__ PackedRun<T> step(State& sums, const PackedRun<T>& row,
                                               Original original) const {
    Line<T, Radius, T::channels == 1 ? 1 : ByAlpha ? 4 : 3> line;
#pragma unroll
    for (int i = 0; i < line.count; ++i) {
      const Pixel pixel = ByAlpha ? premultiplied(row[i]) : row[i];
#pragma unroll
      for (int k = 2 * Radius; k >= 0; --k) {
        sums[k][i] = add_weighted(k == 0 ? Pixel{} : sums[k - 1][i], down[k], pixel);
      }
      line.set(i, sums[2 * Radius][i]);
    }
    line.share();
    Pixel means[line.count];
#pragma unroll
    for (int i = 0; i < line.count; ++i) {
      means[i] = line.add_to({}, across, i);
      if (ByAlpha) means[i] = unpremultiplied(means[i]);
    }
    return use_means<T>(use, means, ByAlpha, original);
  }

  float across[2 * Radius + 1];
  float down[2 * Radius + 1];
  MeanUse use;
};

/// Runs the definition on the last three rows, which are gray.
template <class T, bool IsScharr>
struct Differences {
  static constexpr int radius = 1;
  using State = Line<T, 1, 1>[3];

  template <class Original>
  __device__ __forceinline__ PackedRun<T> step(State& lines, const PackedRun<T>& row,
                                               Original original) const {
    lines[0] = lines[1];
    lines[1] = lines[2];
#pragma unroll
    for (int i = 0; i < run_texels<T>; ++i) lines[2].set(i, row[i]);
    lines[2].share();
    const auto source = [&](int x, int y) { return Pixel{}.with_gray(lines[y].values[x][0]); };
    const auto as = [&](Derivative::Output known) {
      const Derivative filter{known, Border::zero, IsScharr};
      return PackedRun<T>::of([&](int i) { return filter.at(source, i + 1, 1); }, false);
    };
    using enum Derivative::Output;
    const PackedRun<T> result = output == magnitude ? as(magnitude)
                                : output == x       ? as(x)
                                : output == y       ? as(y)
                                                    : as(laplacian);
    return result.with_alpha_of(original());
  }

  Derivative::Output output;
};

template <class T, int Radius>
using Stream = RowStream<T, warp_threads * run_texels<T>, 1, 1, sizeof(T) <= 4 ? 6 : 3, Radius>;

/// A texture takes deep colour three times as fast if neighbouring threads give it neighbouring
/// bytes, of two rows at once. So a warp gathers an even row and the one below it, and writes both.
template <class T>
__device__ __forceinline__ void write_in_pairs(std::byte* memory, const Target& output, Rect tile,
                                               int y, const PackedRun<T>& run) {
  constexpr int piece_texels = vector_texels<T>;
  auto* const rows = reinterpret_cast<PackedRun<T>(*)[warp_threads]>(memory);
  rows[y % 2][threadIdx.x] = run;
  if (y % 2 == 0 && y + 1 < tile.bottom()) return;
  __syncwarp();
  const int half = threadIdx.x / (warp_threads / 2);
  const int row = y / 2 * 2 + half;
  const T* texels = reinterpret_cast<const T*>(rows[half] + 1);
  const int width = row < tile.y || row > y ? 0 : min(tile.width, output.region().right() - tile.x);
  for (int x = threadIdx.x % (warp_threads / 2) * piece_texels; x < width;
       x += warp_threads / 2 * piece_texels) {
    if (x + piece_texels <= width) {
      write_surface(output, (tile.x + x) * sizeof(T), row, load_vector<uint4>(texels + x));
    } else {
      write(output, tile.x + x, row, texels[x]);
    }
  }
  __syncwarp();
}

template <class T, class Rule>
__global__ void __launch_bounds__(warp_threads)
    stencil_kernel(const __grid_constant__ Rule rule,
                   const __grid_constant__ BorderedTexels<T> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int radius = Rule::radius;
  constexpr int count = run_texels<T>;
  Rect tile = tiling.tile();
  tile.height = min(tile.height, output.region().bottom() - tile.y);
  tile.width = (warp_threads - 2) * count;
  const Rect strip = tile.grown(count, radius);
  Stream<T, radius> stream(shared_memory(), source, strip, strip.width, radius);
  const int own = threadIdx.x * count;
  const bool writes = own >= count && own <= tile.width;

  typename Rule::State state = {};
#pragma unroll 1
  for (int y = strip.y - radius; y < tile.bottom(); ++y) {
    const auto row = load_vector<PackedRun<T>>(stream.next().texels + own);
    const PackedRun<T> result = rule.step(
        state, row, [&] { return load_vector<PackedRun<T>>(stream.stage(-radius).texels + own); });
    if (y < tile.y) continue;
    if constexpr (sizeof(T) > 4) {
      if (output.kind == Target::Kind::surface) {
        write_in_pairs<T>(shared_memory() + stream.bytes_for(strip.width), output, tile, y, result);
        continue;
      }
    }
    if (writes) write(output, strip.x + own, y, result);
  }
}

template <class T, class Rule>
void launch_rule(const Rule& rule, Border border, const KernelJob& job) {
  const bool in_pairs = sizeof(T) > 4 && job.output.kind == Target::Kind::surface;
  const Strips strips{(warp_threads - 2) * run_texels<T>, 24 * Rule::radius, warp_threads,
                      Stream<T, Rule::radius>::bytes_for(warp_threads * run_texels<T>) +
                          (in_pairs ? 2 * warp_threads * sizeof(PackedRun<T>) : 0)};
  job.in_bands([&](const Target& band) {
    const Tiling tiling = strips.over(band.region(), stencil_kernel<T, Rule>, job.limits);
    launch(stencil_kernel<T, Rule>, {tiling.count, warp_threads, strips.shared_bytes}, job.stream,
           rule, BorderedTexels<T>{job.input, border}, band, tiling);
  });
}

/// Calls `function.template operator()<T, Radius>()`.
template <int Radius = 1, class Function>
void with_stencil(const Rows& rows, int radius, Function function) {
  if constexpr (Radius < largest_radius) {
    if (radius > Radius) return with_stencil<Radius + 1>(rows, radius, function);
  }
  with_texel_type(rows, [&]<class T>() { function.template operator()<T, Radius>(); });
}

}  // namespace

void launch_filter(const Derivative& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() {
    if (filter.is_scharr)
      return launch_rule<T>(Differences<T, true>{filter.output}, filter.border, job);
    launch_rule<T>(Differences<T, false>{filter.output}, filter.border, job);
  });
}

bool launch_stencil(const Convolve& filter, const KernelJob& job) {
  const Size size = filter.size;
  const int radius = std::max({size.width / 2, size.height / 2, 1});
  const Format format = job.input.shape.format;
  // Any other shape is padded with zeros, which would let a float's infinities and NaNs spread.
  const bool padded = size != Size{2 * radius + 1, 2 * radius + 1};
  const bool mostly_padding = radius > 2 && std::min(size.width, size.height) == 1;
  if (radius > largest_radius || mostly_padding || (padded && format.depth == Depth::f32)) {
    return false;
  }
  with_stencil(job.input, radius, [&]<class T, int Radius>() {
    Convolution<T, Radius> rule{{}, filter.offset, format.alpha};
    for_each_pixel(Rect::of(size), [&](int x, int y) {
      rule.weights[Radius + y - size.height / 2][Radius + x - size.width / 2] =
          filter.weights[x * size.height + y];
    });
    launch_rule<T>(rule, filter.border, job);
  });
  return true;
}

bool launch_stencil(const Smoothing& filter, const KernelJob& job) {
  if (filter.across.count != filter.down.count || filter.across.radius() > largest_radius)
    return false;
  with_stencil(job.input, filter.across.radius(), [&]<class T, int Radius>() {
    const auto run = [&](auto rule) {
      std::copy_n(filter.across.weights, filter.across.count, rule.across);
      std::copy_n(filter.down.weights, filter.down.count, rule.down);
      rule.use = filter.use;
      launch_rule<T>(rule, filter.border, job);
    };
    if constexpr (T::channels == 4) {
      if (filter.by_alpha) return run(Mean<T, Radius, true>{});
    }
    run(Mean<T, Radius, false>{});
  });
  return true;
}

}  // namespace warplight
