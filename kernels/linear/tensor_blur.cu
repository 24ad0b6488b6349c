// The 8-bit blur, on the tensor cores, which leaves it bound by memory up to a radius of about 32.
//
// Taps and the sums between the passes are halves, with 11 bits. Nothing is negative, so the errors
// are relative, and come to under 0.7 of a level. Squares lie on the image's own multiples of 16,
// so a region gives the same bits as the whole.
//
// Up to that radius a block runs down a strip, and a warp keeps in registers the squares that it
// has filtered across and that its next results need. Past it they go through device memory.

#include "core/ops/approximate.h"
#include "core/ops/smoothing.h"
#include "kernels/access/tile.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/linear/tensor.cuh"
#include "kernels/runtime/card_kind.cuh"

namespace warplight {
namespace {

/// Lifts the taps clear of a half's subnormal range, while a sum of 256s still fits.
constexpr float tap_gain = 128;
/// A smaller tap would lose its precision even so, and it may be all that gives a pixel its colour.
constexpr float least_tap = 2e-6F;

/// About how much more arithmetic they do in the same time, which sets the length of a launch.
constexpr double tensor_speed = 4;

constexpr int warps = block_threads / warp_threads;
constexpr int most_fused_bands = 5;

/// A warp works on up to four squares at once: the channels of one, or four of gray.
template <class T, int Planes>
struct Layout {
  using Texel = T;
  static constexpr int planes = Planes;
  static constexpr bool gray = T::channels == 1;
  static constexpr bool by_alpha = !gray && Planes == 4;
  static constexpr int squares = gray ? Planes : 1;
};

struct Taps {
  /// `count` bands in a row cover a square and its halo, with one of zeros before and after.
  const Band* bands;
  int count;
  int radius;
  float scale;  ///< Turns a sum into a sample.

  __device__ Band band(int index) const {
    return __ldg(bands + (index + 1) * warp_threads + threadIdx.x % warp_threads);
  }
};

constexpr int halo_of(int bands) { return square_side / 2 * (bands - 1); }

Taps place_taps(const Smoothing::Axis& filter, const KernelJob& job) {
  const int count = 1 + divide_up(filter.radius(), square_side / 2);
  const auto tap = [&](int index) {
    return __float2half(index >= 0 && index < filter.count ? tap_gain * filter.weights[index] : 0);
  };
  const std::size_t bytes = sizeof(Band) * warp_threads * (count + 2);
  const std::byte* bands = job.ring.find_or_fill(job.key, bytes, [&](std::byte* to) {
    std::vector<__half> halves;
    for (int band = -1; band <= count; ++band) {
      const int shift = band * square_side - halo_of(count) + filter.radius();
      for_each_pixel({0, 0, 8, warp_threads}, [&](int element, int lane) {
        halves.push_back(tap(shift + band_column(lane, element) - band_row(lane, element)));
      });
    }
    job.ring.send(to, std::as_bytes(std::span(halves)));
  });
  double sum = 0;
  for (int i = 0; i < filter.count; ++i) sum += __half2float(tap(i));
  return {reinterpret_cast<const Band*>(bands), count, filter.radius(),
          static_cast<float>(1 / (sum * sum))};
}

/// Bytes `pair` and `pair + 1` of a word as halves of 4 + byte/256, which takes no conversion.
__device__ __forceinline__ __half2 raised(std::uint32_t word, int pair) {
  return reinterpret<__half2_raw>(__byte_perm(word, 0x44, pair == 0 ? 0x4140 : 0x4342));
}

__device__ __forceinline__ std::uint32_t scaled(__half2 raised, __half2 by) {
  return reinterpret<std::uint32_t>(
      __half2_raw(__hfma2(raised, by, __hmul2(by, __float2half2_rn(-4)))));
}

/// `load(square, half)` gives the thread's four texels in that square.
template <class L, class Load>
__device__ __forceinline__ void to_squares(Square (&planes)[L::planes], Load load) {
  const __half2 whole = __float2half2_rn(256);
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    if constexpr (L::gray) {
#pragma unroll
      for (int c = 0; c < L::planes; ++c) {
        const std::uint32_t word = load(c, half).word[0];
        planes[c].half[half] = {scaled(raised(word, 0), whole), scaled(raised(word, 2), whole)};
      }
    } else {
      const auto quad = load(0, half);
#pragma unroll
      for (int i = 0; i < 4; i += 2) {
        const std::uint32_t red_green = __byte_perm(quad.word[i], quad.word[i + 1], 0x5140);
        const std::uint32_t blue_alpha = __byte_perm(quad.word[i], quad.word[i + 1], 0x7362);
        // Opaque comes to exactly 256, so it leaves the colours exact.
        const std::uint32_t alpha = scaled(raised(blue_alpha, 2), __float2half2_rn(257));
        const __half2 weight = L::by_alpha ? __half2(reinterpret<__half2_raw>(alpha)) : whole;
        const std::uint32_t pairs[4] = {scaled(raised(red_green, 0), weight),
                                        scaled(raised(red_green, 2), weight),
                                        scaled(raised(blue_alpha, 0), weight), alpha};
#pragma unroll
        for (int c = 0; c < L::planes; ++c) {
          (i == 0 ? planes[c].half[half].x : planes[c].half[half].y) = pairs[c];
        }
      }
    }
  }
}

/// Finishes and stores the squares whose top left is at `x`, `y`.
template <class L>
__device__ __forceinline__ void write_squares(const SquareSums (&sums)[L::planes], float scale,
                                              const Target& output, int x, int y) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    if (y + own_row(half) < output.region().y) continue;
#pragma unroll
    for (int square = 0; square < L::squares; ++square) {
      const auto pixel = [&](int i) {
        const auto sum = [&](int c) { return sums[L::gray ? square : c].result(half, i); };
        const Pixel colour{sum(0), sum(1), sum(2), sum(L::planes - 1) * (scale * 255 / 256)};
        // Where nothing is visible this gives NaN, which is stored as black.
        const float by = L::by_alpha ? 256 * reciprocal(sum(L::planes - 1)) : scale;
        return colour.map([&](float value) { return value * by; });
      };
      write(output, x + square * square_side + own_column(), y + own_row(half),
            Packed<typename L::Texel, 4>::of(pixel, L::by_alpha));
    }
  }
}

template <class L, int Bands>
struct Strip {
  static constexpr int halo = halo_of(Bands);
  static constexpr int margin = round_up(halo, vector_texels<typename L::Texel>);
  static constexpr int width = warps * L::squares * square_side;
  /// An odd number of squares, so that neighbouring rows use different banks.
  static constexpr int pitch = (width + 2 * margin) | square_side;
  using Stream = RowStream<typename L::Texel, pitch, warps, square_side, 3>;
};

template <class L, int Bands>
__global__ void __launch_bounds__(block_threads,
                                  Bands == 3 ? 2 : resident_blocks(Bands == 2 ? 3 : 2))
    strip_kernel(const Taps taps, const __grid_constant__ BorderedTexels<typename L::Texel> source,
                 const __grid_constant__ Target output, const Tiling tiling) {
  using S = Strip<L, Bands>;
  Rect tile = tiling.tile();
  tile.height = min(tile.height, round_up(output.region().bottom() - tile.y, square_side));
  const Rect strip = tile.grown(S::margin, S::halo);
  typename S::Stream stream(shared_memory(), source, strip, S::pitch, taps.radius);
  const int x = tile.x + threadIdx.x / warp_threads * L::squares * square_side;
  Band bands[Bands];
#pragma unroll
  for (int k = 0; k < Bands; ++k) bands[k] = taps.band(k);

  Square above[Bands][L::planes] = {};
#pragma unroll 1
  for (int top = strip.y; top < strip.bottom(); top += square_side) {
    const auto* first = stream.next().at(x - S::halo + own_column(), top + own_row(0));
    SquareSums across[L::planes];
#pragma unroll
    for (int k = 0; k < Bands; ++k) {
      Square planes[L::planes];
      to_squares<L>(planes, [&](int square, int half) {
        return load_vector<Packed<typename L::Texel, 4>>(first + (k + square) * square_side +
                                                         2 * half * S::pitch);
      });
#pragma unroll
      for (int c = 0; c < L::planes; ++c) across[c].add(bands[k], planes[c]);
    }
    SquareSums down[L::planes];
#pragma unroll
    for (int k = 0; k < Bands; ++k) {
#pragma unroll
      for (int c = 0; c < L::planes; ++c) {
        above[k][c] = k + 1 < Bands ? above[k + 1][c] : across[c].turned();
        down[c].add(bands[k], above[k][c]);
      }
    }
    if (top - S::halo >= tile.y) write_squares<L>(down, taps.scale, output, x, top - S::halo);
  }
}

/// From the multiple of 16 at or above its top.
Rect on_squares(Rect region) {
  return Rect::between(region.x, region.y & -square_side, region.right(), region.bottom());
}

template <class L, int Bands = 2>
void launch_strips(const Taps& taps, Border border, const KernelJob& job) {
  if constexpr (Bands < most_fused_bands) {
    if (taps.count > Bands) return launch_strips<L, Bands + 1>(taps, border, job);
  }
  using S = Strip<L, Bands>;
  const Strips strips{S::width, 16 * S::halo, block_threads, S::Stream::bytes_for(S::pitch),
                      square_side};
  job.in_bands(job.cost / tensor_speed, 0, [&](const Target& band) {
    const Tiling tiling =
        strips.over(on_squares(band.region()), strip_kernel<L, Bands>, job.limits);
    launch(strip_kernel<L, Bands>, {tiling.count, block_threads, strips.shared_bytes}, job.stream,
           taps, BorderedTexels<typename L::Texel>{job.input, border}, band, tiling);
  });
}

/// The squares between two passes, each as the warp that made it held it.
template <class L>
struct Between {
  static constexpr int channels = L::gray ? 1 : L::planes;

  __device__ Square* at(int x, int y, int plane) const {
    const std::size_t square =
        std::size_t((y - rect.y) / square_side) * (rect.width / square_side) +
        (x - rect.x) / square_side;
    return squares + (square * channels + plane) * warp_threads + threadIdx.x % warp_threads;
  }

  Square* squares;
  Rect rect;
};

/// Sums for two squares that follow each other along the axis, and so share what `load(k)` gives.
template <class L, class Load>
__device__ __forceinline__ void sweep(SquareSums (&sums)[2][L::planes], const Taps& taps,
                                      Load load) {
  Band before = taps.band(-1);
#pragma unroll 2
  for (int k = 0; k <= taps.count; ++k) {
    const Band band = taps.band(k);
    Square planes[L::planes];
    load(k, planes);
#pragma unroll
    for (int c = 0; c < L::planes; ++c) {
      sums[0][c].add(band, planes[c]);
      sums[1][c].add(before, planes[c]);
    }
    before = band;
  }
}

/// A block's warps follow each other along the axis, so they find each other's input in the cache.
constexpr int sweep_length = 2 * square_side;
constexpr int sweep_warps = 4;

template <class L>
__global__ void __launch_bounds__(sweep_warps* warp_threads, 4)
    across_kernel(const Taps taps, const __grid_constant__ BorderedTexels<typename L::Texel> source,
                  const Between<L> between, const Tiling tiling) {
  using T = typename L::Texel;
  const Rect tile = tiling.tile();
  const Rect window = source.rows.window;
  const int x = tile.x + threadIdx.x / warp_threads * L::squares * sweep_length;
  if (x >= between.rect.right()) return;
  const int rows[2] = {source.row(tile.y + own_row(0)), source.row(tile.y + own_row(1))};
  SquareSums sums[2][L::planes];
  sweep<L>(sums, taps, [&](int k, Square(&planes)[L::planes]) {
    const int first = x - halo_of(taps.count) + k * square_side + own_column();
    const auto inside = [&](int square, int half) {
      return load_vector<Packed<T, 4>>(
          texel_at<T>(source.rows, first + square * sweep_length, rows[half]));
    };
    const auto bordered = [&](int square, int half) {
      Run<T, 4> quad{};
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int column = source.column(first + square * sweep_length + i);
        if (column != outside_image && rows[half] != outside_image) {
          quad.at[i] = *texel_at<const T>(source.rows, column, rows[half]);
        }
      }
      return reinterpret<Packed<T, 4>>(quad);
    };
    if (first >= window.x && first + (L::squares - 1) * sweep_length + 4 <= window.right() &&
        min(rows[0], rows[1]) != outside_image) {
      to_squares<L>(planes, inside);
    } else {
      to_squares<L>(planes, bordered);
    }
  });
#pragma unroll
  for (int c = 0; c < L::planes; ++c) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const int left = x + i * square_side + (L::gray ? c * sweep_length : 0);
      store_vector(between.at(left, tile.y, L::gray ? 0 : c), sums[i][c].turned());
    }
  }
}

template <class L>
__global__ void __launch_bounds__(sweep_warps* warp_threads, 4)
    down_kernel(const Taps taps, const Between<L> between, const __grid_constant__ Target output,
                const Tiling tiling) {
  const Rect tile = tiling.tile();
  const int y = tile.y + threadIdx.x / warp_threads * sweep_length;
  if (y >= output.region().bottom()) return;
  const Square* first = between.at(tile.x, y - halo_of(taps.count), 0);
  const std::ptrdiff_t step = between.at(tile.x, y - halo_of(taps.count) + square_side, 0) - first;
  SquareSums sums[2][L::planes];
  sweep<L>(sums, taps, [&](int k, Square(&planes)[L::planes]) {
#pragma unroll
    for (int c = 0; c < L::planes; ++c) {
      planes[c] = load_vector<Square>(first + k * step + c * warp_threads);
    }
  });
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    write_squares<L>(sums[i], taps.scale, output, tile.x, y + i * square_side);
  }
}

template <class L>
void launch_two_passes(const Taps& taps, Border border, const KernelJob& job) {
  constexpr std::size_t pixel_bytes = sizeof(__half) * Between<L>::channels;
  constexpr unsigned threads = sweep_warps * warp_threads;
  job.in_bands(job.cost / tensor_speed, pixel_bytes, [&](const Target& band) {
    const Rect region = on_squares(band.region());
    const Tiling down(region, {L::squares * square_side, sweep_warps * sweep_length});
    const Rect rect =
        Rect{down.left, region.y, round_up(region.right() - down.left, L::squares * sweep_length),
             round_up(region.height, sweep_length)}
            .grown(0, halo_of(taps.count));
    const Buffer memory = job.pool.acquire(pixel_bytes * rect.size().area());
    const Between<L> between{reinterpret_cast<Square*>(memory.get()), rect};
    const Tiling across(rect, {sweep_warps * L::squares * sweep_length, square_side});
    launch(across_kernel<L>, {across.count, threads}, job.stream, taps,
           BorderedTexels<typename L::Texel>{job.input, border}, between, across);
    launch(down_kernel<L>, {down.count, threads}, job.stream, taps, between, band, down);
  });
}

template <class L>
void launch_as(const Taps& taps, Border border, const KernelJob& job) {
  if (taps.count > most_fused_bands) return launch_two_passes<L>(taps, border, job);
  launch_strips<L>(taps, border, job);
}

}  // namespace

bool launch_tensor_blur(const Smoothing& filter, const KernelJob& job) {
  // Sharpening magnifies the mean's error and a threshold turns on it, so they keep to floats.
  if (job.input.shape.format.depth != Depth::u8 || filter.use.kind != MeanUse::Kind::mean ||
      !filter.is_round() || (filter.by_alpha && filter.across.weights[0] < least_tap)) {
    return false;
  }
  const Taps taps = place_taps(filter.across, job);
  if (job.input.channels == 1) {
    launch_as<Layout<Gray8, 4>>(taps, filter.border, job);
  } else if (filter.by_alpha) {
    launch_as<Layout<Rgba8, 4>>(taps, filter.border, job);
  } else {
    launch_as<Layout<Rgba8, 3>>(taps, filter.border, job);
  }
  return true;
}

}  // namespace warplight
