// The convolution of 8-bit colour up to 9×9, on the tensor cores, which leaves it bound by memory.
//
// A warp runs down a strip, and holds a row as 16 segments of 8 results, each with the 16 samples
// round it. One product adds that to the sums of one row of results, which move up a register as
// they are added to. Weights are halves, and their rounding is the only error that can show.

#include "core/ops/convolve.h"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/tensor.cuh"

namespace warplight {
namespace {

constexpr int largest_radius = 4;
constexpr int largest_side = 2 * largest_radius + 1;
constexpr int segment_results = 8;
constexpr int strip_width = square_side * segment_results;
constexpr int pitch = strip_width + 2 * largest_radius;
constexpr int stage_rows = 2;

template <int Radius>
using Stream = RowStream<Rgba8, pitch, 1, stage_rows, 4, divide_up(Radius, stage_rows)>;

struct Weights {
  /// Nothing unless halves keep every sum within a quarter of a level.
  static std::optional<Weights> of(const Convolve& filter);

  /// By row and column, about the middle.
  __half at[largest_side][largest_side];
  float scale;
  float offset;
};

std::optional<Weights> Weights::of(const Convolve& filter) {
  const Size size = filter.size;
  if (std::max(size.width, size.height) > largest_side) return std::nullopt;
  float largest = 1e-20F;
  for (const float weight : std::span(filter.weights, size.area()))
    largest = std::max(largest, std::abs(weight));
  const float gain = std::ldexp(1.F, 14 - std::ilogb(largest));
  // A byte is not converted, but read as the subnormal half that it is.
  Weights weights{{}, 0x1p24F / gain, filter.offset};
  double over = 0;
  double under = 0;
  for_each_pixel(Rect::of(size), [&](int x, int y) {
    const float weight = filter.weights[x * size.height + y];
    const __half rounded = __float2half(weight * gain);
    weights.at[largest_radius + y - size.height / 2][largest_radius + x - size.width / 2] = rounded;
    const double lost = weight - __half2float(rounded) / gain;
    (lost > 0 ? over : under) += std::abs(lost);
  });
  // The products' own sums keep about 21 bits.
  const bool is_fine = 255 * std::max(over, under) <= 0.25 && largest * size.area() <= 256;
  return is_fine ? std::optional(weights) : std::nullopt;
}

/// The thread's share of the matrix that takes a segment's samples to its results.
__device__ __forceinline__ uint2 band_of(const __half (&row)[largest_side]) {
  const auto weight = [&](int i) -> std::uint32_t {
    const unsigned column = own_column() + i - threadIdx.x / 4;
    return column < largest_side ? __half_as_ushort(row[column]) : 0;
  };
  return {weight(0) | weight(1) << 16, weight(2) | weight(3) << 16};
}

/// `quads` are the thread's four samples of segment `lane / 4`, and of the one eight further on.
__device__ __forceinline__ void to_planes(const Packed<Rgba8, 4> (&quads)[2], uint4 (&planes)[3]) {
  std::uint32_t pairs[3][4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t* two = quads[i % 2].word + i / 2 * 2;
    const std::uint32_t red_and_green = __byte_perm(two[0], two[1], 0x5410);
    pairs[0][i] = red_and_green & 0x00FF00FF;
    pairs[1][i] = __byte_perm(red_and_green, 0, 0x4341);
    pairs[2][i] = __byte_perm(two[0], two[1], 0x7632) & 0x00FF00FF;
  }
#pragma unroll
  for (int c = 0; c < 3; ++c) planes[c] = {pairs[c][0], pairs[c][1], pairs[c][2], pairs[c][3]};
}

/// A thread has two neighbours in each of two segments, and trades one pair to make a quad.
__device__ __forceinline__ Packed<Rgba8, 4> finished(const float4 (&sums)[3],
                                                     const Weights& weights) {
  const auto texel = [&](int i) {
    const auto level = [&](int c) {
      return fmaf(reinterpret<Run<float, 4>>(sums[c]).at[i], weights.scale, weights.offset);
    };
    return to_texel<Rgba8>({level(0), level(1), level(2)}, false).bits;
  };
  const std::uint32_t own[4] = {texel(0), texel(1), texel(2), texel(3)};
  const bool odd = threadIdx.x % 2 == 1;
  const std::uint32_t first = __shfl_xor_sync(all_lanes, odd ? own[0] : own[2], 1);
  const std::uint32_t second = __shfl_xor_sync(all_lanes, odd ? own[1] : own[3], 1);
  return odd ? Packed<Rgba8, 4>{first, second, own[2], own[3]}
             : Packed<Rgba8, 4>{own[0], own[1], first, second};
}

template <int Radius>
__global__ void __launch_bounds__(warp_threads)
    stencil_kernel(const __grid_constant__ Weights weights,
                   const __grid_constant__ BorderedTexels<Rgba8> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int side = 2 * Radius + 1;
  Rect tile = tiling.tile();
  tile.height = min(tile.height, output.region().bottom() - tile.y);
  Rect strip = tile.grown(largest_radius, Radius);
  strip.height = round_up(strip.height, stage_rows);
  Stream<Radius> stream(shared_memory(), source, strip, pitch, Radius);
  uint2 bands[side];
#pragma unroll
  for (int k = 0; k < side; ++k) bands[k] = band_of(weights.at[largest_radius - Radius + k]);
  const int read = threadIdx.x / 4 * segment_results + own_column();
  const int written = threadIdx.x / 2 * 4 + threadIdx.x % 2 * strip_width / 2;

  float4 sums[side][3] = {};
#pragma unroll 1
  for (int top = strip.y; top < strip.bottom(); top += stage_rows) {
    const Rgba8* texels = stream.next().texels + read;
    Packed<Rgba8, 4> results[stage_rows];
#pragma unroll
    for (int row = 0; row < stage_rows; ++row) {
      uint4 planes[3];
      to_planes({load_vector<Packed<Rgba8, 4>>(texels + row * pitch),
                 load_vector<Packed<Rgba8, 4>>(texels + row * pitch + strip_width / 2)},
                planes);
#pragma unroll
      for (int k = side - 1; k >= 0; --k) {
#pragma unroll
        for (int c = 0; c < 3; ++c)
          sums[k][c] = add_product(k == 0 ? float4{} : sums[k - 1][c], planes[c], bands[k]);
      }
      results[row] = finished(sums[side - 1], weights);
    }
#pragma unroll
    for (int row = 0; row < stage_rows; ++row) {
      const int y = top + row - Radius;
      if (y < tile.y || y >= tile.bottom()) continue;
      if (source.rows.shape.format.alpha) {
        results[row] = results[row].with_alpha_of(
            load_vector<Packed<Rgba8, 4>>(stream.row(row - Radius) + largest_radius + written));
      }
      write(output, tile.x + written, y, results[row]);
    }
  }
}

template <int Radius = 1>
void launch_from(const Convolve& filter, const Weights& weights, const KernelJob& job) {
  if constexpr (Radius < largest_radius) {
    if (std::max(filter.size.width, filter.size.height) / 2 > Radius)
      return launch_from<Radius + 1>(filter, weights, job);
  }
  const Strips strips{strip_width, 24 * Radius, warp_threads, Stream<Radius>::bytes_for(pitch)};
  job.in_bands([&](const Target& band) {
    const Tiling tiling = strips.over(band.region(), stencil_kernel<Radius>, job.limits);
    launch(stencil_kernel<Radius>, {tiling.count, warp_threads, strips.shared_bytes}, job.stream,
           weights, BorderedTexels<Rgba8>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool launch_tensor_stencil(const Convolve& filter, const KernelJob& job) {
  if (job.input.shape.format.depth != Depth::u8 || job.input.channels != 4) return false;
  const std::optional<Weights> weights = Weights::of(filter);
  if (weights) launch_from(filter, *weights, job);
  return weights.has_value();
}

}  // namespace warplight
