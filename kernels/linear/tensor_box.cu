// The box on opaque 8-bit colour, at odd sizes up to 33, on the tensor cores. It is exact.
//
// A warp runs down a strip. One product adds the row that enters its windows and takes away the row
// that leaves, so a row costs three products a channel at any size. It is bound by latency, since
// the rows that a warp keeps leave room for few warps. So each works on several rows at once.

#include "core/ops/box.h"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/byte_tensor.cuh"

namespace warplight {
namespace {

/// A segment's windows lie in this many segments of the input.
template <int Largest>
constexpr int band_count = 1 + (Largest - 1) / segment_pixels;
template <int Largest>
constexpr int strip_width = product_pixels - (Largest - 1);

constexpr int stage_rows = 4;

template <int Largest>
using Stream = RowStream<Rgba8, product_pixels, 1, stage_rows, 3, divide_up(Largest, stage_rows)>;

template <int Largest>
struct Bands {
  __device__ explicit Bands(int size) {
#pragma unroll
    for (int i = 0; i < band_count<Largest>; ++i) {
      at[i] = byte_band(threadIdx.x, [&](int result, int leaves, int byte) {
        const int sample = i * segment_pixels + threadIdx.x % 4 * 4 + byte;
        return abs(sample - Largest / 2 - result) > size / 2 ? 0 : leaves != 0 ? -1 : 1;
      });
    }
  }

  /// Each word is one channel of the thread's quad.
  __device__ __forceinline__ void move_down(ByteSums& sums, std::uint32_t entering,
                                            std::uint32_t leaving) const {
    sums.add(at[0], {entering, leaving});
#pragma unroll
    for (int i = 1; i < band_count<Largest>; ++i) {
      sums.add(at[i], {__shfl_down_sync(all_lanes, entering, 4 * i),
                       __shfl_down_sync(all_lanes, leaving, 4 * i)});
    }
  }

  uint4 at[band_count<Largest>];
};

/// An odd count leaves no mean near enough to a tie for the float's error to matter.
__device__ __forceinline__ Quad<Rgba8> opaque_means(const ByteSums (&sums)[3], float per_pixel) {
  Quad<Rgba8> planes{0, 0, 0, ~0U};
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    const auto mean = [&](int i) {
      return __float_as_uint(fmaf(static_cast<float>(sums[c].at[i]), per_pixel, rounding_bias));
    };
    planes.word[c] = side_by_side(pack_bytes(mean(0), mean(1), mean(2), mean(3)));
  }
  return transposed(planes);
}

template <int Largest>
__global__ void __launch_bounds__(warp_threads)
    box_kernel(const int size, volatile int* translucent,
               const __grid_constant__ BorderedTexels<Rgba8> source,
               const __grid_constant__ Target output, const Tiling tiling) {
  const int reach = size / 2;
  const Rect region = output.region();
  Rect tile = tiling.tile();
  tile.height = min(tile.height, region.bottom() - tile.y);
  Rect strip = tile.grown(Largest / 2, reach);
  strip.height = round_up(strip.height, stage_rows);
  Stream<Largest> stream(shared_memory(), source, strip, product_pixels, reach);
  const Bands<Largest> bands(size);
  const int own = 4 * threadIdx.x;
  // Columns that no result needs hold leftovers, whose alpha must not count.
  const auto needed = [&](int i) {
    const int x = strip.x + own + i;
    return x >= region.x - reach && x < region.right() + reach ? 0xFF : 0;
  };
  const std::uint32_t counted = pack_bytes(needed(0), needed(1), needed(2), needed(3));
  const float per_pixel = 1 / static_cast<float>(size * size);

  ByteSums sums[3];
#pragma unroll 1
  for (int top = 0; top < strip.height; top += stage_rows) {
    // All warps ask at one address, so they do it seldom.
    if (translucent != nullptr && top % (16 * stage_rows) == 0 &&
        __any_sync(all_lanes, *translucent != 0))
      break;
    stream.next();
    Quad<Rgba8> means[stage_rows];
    std::uint32_t alphas = ~0U;
#pragma unroll
    for (int j = 0; j < stage_rows; ++j) {
      const Quad<Rgba8> entering = transposed(load_vector<Quad<Rgba8>>(stream.row(j) + own));
      const Quad<Rgba8> leaving = transposed(load_vector<Quad<Rgba8>>(stream.row(j - size) + own));
#pragma unroll
      for (int c = 0; c < 3; ++c)
        bands.move_down(sums[c], entering.word[c], top + j < size ? 0 : leaving.word[c]);
      means[j] = opaque_means(sums, per_pixel);
      alphas &= entering.word[3];
    }
#pragma unroll
    for (int j = 0; j < stage_rows; ++j) {
      const int y = strip.y + top + j - reach;
      if (y >= tile.y && y < tile.bottom() && own_quad() < strip_width<Largest>)
        write(output, tile.x + own_quad(), y, means[j]);
    }
    if (translucent != nullptr && __any_sync(all_lanes, (~alphas & counted) != 0)) {
      if (threadIdx.x == 0) *translucent = 1;
      break;
    }
  }
  __pipeline_wait_prior(0);
}

template <int Largest>
void launch_up_to(const Box& filter, int* translucent, const KernelJob& job) {
  const auto kernel = box_kernel<Largest>;
  const Strips strips{strip_width<Largest>, 4 * Largest, warp_threads,
                      Stream<Largest>::bytes_for(product_pixels)};
  job.in_bands([&](const Target& band) {
    const Tiling tiling = strips.over(band.region(), kernel, job.limits);
    launch(kernel, {tiling.count, warp_threads, strips.shared_bytes}, job.stream, filter.size.width,
           translucent, BorderedTexels<Rgba8>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool suits_tensor_box(const Box& filter, Format format) {
  return format.depth == Depth::u8 && format.channels() > 1 &&
         filter.use.kind == MeanUse::Kind::mean && filter.size.width == filter.size.height &&
         filter.size.width % 2 == 1 && filter.size.width <= 33;
}

void launch_tensor_box(const Box& filter, int* translucent, const KernelJob& job) {
  (filter.size.width <= 17 ? launch_up_to<17> : launch_up_to<33>)(filter, translucent, job);
}

}  // namespace warplight
