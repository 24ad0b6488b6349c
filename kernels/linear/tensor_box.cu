// The box on 8-bit colour, at odd sizes up to 33, on the tensor cores. It is exact.
//
// A warp runs down a strip. One product adds the row that enters its windows and takes away the row
// that leaves, so a row costs three products a channel at any size. Weighting by alpha is done as a
// correction, Σ c·a = 255 Σ c − Σ c·(255 − a), which opaque rows skip.

#include "core/ops/box.h"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/byte_tensor.cuh"
#include "kernels/linear/window_sums.cuh"

namespace warplight {
namespace {

/// A segment's windows lie in this many segments of the input.
template <int Largest>
constexpr int band_count = 1 + (Largest - 1) / segment_pixels;
template <int Largest>
constexpr int strip_width = product_pixels - (Largest - 1);

/// The rows that a warp keeps leave room for few warps, so each works on several rows at once.
constexpr int stage_rows = 4;

template <int Largest>
using Stream = RowStream<Rgba8, product_pixels, 1, stage_rows, 2, divide_up(Largest, stage_rows)>;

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

/// The low and the high bytes of four products.
__device__ __forceinline__ uint2 byte_products(std::uint32_t a, std::uint32_t b) {
  const auto product = [&](int i) { return __dp4a(a, b & 0xFFU << 8 * i, 0U); };
  const std::uint32_t first = __byte_perm(product(0), product(1), 0x5140);
  const std::uint32_t second = __byte_perm(product(2), product(3), 0x5140);
  return {__byte_perm(first, second, 0x5410), __byte_perm(first, second, 0x7632)};
}

/// What the windows lack of being opaque, and what each colour loses by that.
struct Shortfall {
  /// Only the alpha of the `counted` bytes is looked at.
  template <int Largest>
  __device__ __forceinline__ void move_down(const Bands<Largest>& bands,
                                            const Quad<Rgba8>& entering, const Quad<Rgba8>& leaving,
                                            std::uint32_t counted) {
    const uint2 clear{~entering.word[3] & counted, ~leaving.word[3] & counted};
    bands.move_down(alpha, clear.x, clear.y);
#pragma unroll
    for (int c = 0; c < 3; ++c) {
      const uint2 in = byte_products(entering.word[c], clear.x);
      const uint2 out = byte_products(leaving.word[c], clear.y);
      bands.move_down(low[c], in.x, out.x);
      bands.move_down(high[c], in.y, out.y);
    }
  }

  ByteSums alpha;
  ByteSums low[3];
  ByteSums high[3];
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

__device__ __forceinline__ Quad<Rgba8> weighted_means(const ByteSums (&sums)[3],
                                                      const Shortfall& lost, unsigned count) {
  Quad<Rgba8> pixels;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    Sums<std::uint32_t, 4> window;
#pragma unroll
    for (int c = 0; c < 3; ++c)
      window.at[c] = 255 * sums[c].at[i] - 256 * lost.high[c].at[i] - lost.low[c].at[i];
    window.at[3] = 255 * count - lost.alpha.at[i];
    pixels.word[i] = pack_texel<Rgba8>(window.mean(count)).bits;
  }
  Quad<Rgba8> planes = transposed(pixels);
#pragma unroll
  for (std::uint32_t& word : planes.word) word = side_by_side(word);
  return transposed(planes);
}

template <int Largest, bool ByAlpha>
__global__ void __launch_bounds__(warp_threads)
    box_kernel(const int size, const __grid_constant__ BorderedTexels<Rgba8> source,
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
  // Columns that no result needs hold leftovers, whose alpha must not cost time.
  const auto needed = [&](int i) {
    const int x = strip.x + own + i;
    return x >= region.x - reach && x < region.right() + reach ? 0xFF : 0;
  };
  const std::uint32_t counted = pack_bytes(needed(0), needed(1), needed(2), needed(3));
  const float per_pixel = 1 / static_cast<float>(size * size);

  ByteSums sums[3];
  Shortfall lost;
  int translucent_rows = 0;  // How many more rows still meet a translucent one.
#pragma unroll 1
  for (int top = 0; top < strip.height; top += stage_rows) {
    stream.next();
    Quad<Rgba8> entering[stage_rows];
    Quad<Rgba8> leaving[stage_rows];
    std::uint32_t alphas = ~0U;
#pragma unroll
    for (int j = 0; j < stage_rows; ++j) {
      entering[j] = transposed(load_vector<Quad<Rgba8>>(stream.row(j) + own));
      leaving[j] = transposed(load_vector<Quad<Rgba8>>(stream.row(j - size) + own));
      if (top + j < size) leaving[j] = {0, 0, 0, ~0U};
      alphas &= entering[j].word[3];
    }
    if (ByAlpha) {
      translucent_rows = __any_sync(all_lanes, (~alphas & counted) != 0)
                             ? size + stage_rows
                             : translucent_rows - stage_rows;
    }
    Quad<Rgba8> means[stage_rows];
    const auto move_down = [&](auto finish) {
#pragma unroll
      for (int j = 0; j < stage_rows; ++j) {
#pragma unroll
        for (int c = 0; c < 3; ++c)
          bands.move_down(sums[c], entering[j].word[c], leaving[j].word[c]);
        means[j] = finish(entering[j], leaving[j]);
      }
    };
    if (translucent_rows <= 0) {
      move_down(
          [&](const Quad<Rgba8>&, const Quad<Rgba8>&) { return opaque_means(sums, per_pixel); });
    } else {
      move_down([&](const Quad<Rgba8>& in, const Quad<Rgba8>& out) {
        lost.move_down(bands, in, out, counted);
        return weighted_means(sums, lost, size * size);
      });
    }
#pragma unroll
    for (int j = 0; j < stage_rows; ++j) {
      const int y = strip.y + top + j - reach;
      if (y >= tile.y && y < tile.bottom() && own_quad() < strip_width<Largest>)
        write(output, tile.x + own_quad(), y, means[j]);
    }
  }
}

template <int Largest>
void launch_up_to(const Box& filter, const KernelJob& job) {
  const auto kernel = filter.by_alpha ? box_kernel<Largest, true> : box_kernel<Largest, false>;
  const Strips strips{strip_width<Largest>, 4 * Largest, warp_threads,
                      Stream<Largest>::bytes_for(product_pixels)};
  job.in_bands([&](const Target& band) {
    const Tiling tiling = strips.over(band.region(), kernel, job.limits);
    launch(kernel, {tiling.count, warp_threads, strips.shared_bytes}, job.stream, filter.size,
           BorderedTexels<Rgba8>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool launch_tensor_box(const Box& filter, const KernelJob& job) {
  if (job.input.shape.format.depth != Depth::u8 || job.input.channels != 4 ||
      filter.use.kind != MeanUse::Kind::mean || filter.size % 2 == 0 || filter.size > 33)
    return false;
  filter.size <= 17 ? launch_up_to<17>(filter, job) : launch_up_to<33>(filter, job);
  return true;
}

}  // namespace warplight
