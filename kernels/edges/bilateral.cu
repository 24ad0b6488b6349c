// The bilateral filter. It is bound by arithmetic in colour, and in gray by the unit that takes
// powers. A thread slides down each column of the round window in turn, making results that lie one
// below another, so each pixel that it converts serves them all.

#include "core/ops/approximate.h"
#include "core/ops/bilateral.h"
#include "kernels/access/by_pixel.cuh"
#include "kernels/access/quads.cuh"
#include "kernels/access/slide.cuh"

namespace warplight {
namespace {

constexpr int thread_rows = 4;
constexpr int tile_columns = warp_threads;
constexpr Size bilateral_tile{tile_columns, thread_rows* block_threads / tile_columns};

struct Window {
  int radius;
  float colour_falloff;
  /// The exponent that each pixel gets from its distance, column by column.
  const float* exponents;
  std::uint8_t rise[63];  ///< How far each column reaches up and down.
};

Window window_of(const Bilateral& filter, float gain, const KernelJob& job) {
  const int radius = filter.radius;
  Window window{radius, filter.colour_falloff};
  std::vector<float> exponents;
  for (int dx = -radius; dx <= radius; ++dx) {
    const int rise = window.rise[dx + radius] = std::sqrt(radius * radius - dx * dx);
    for (int dy = -rise; dy <= rise; ++dy) {
      exponents.push_back(static_cast<float>(dx * dx + dy * dy) * filter.space_falloff + gain);
    }
  }
  window.exponents = job.place(exponents.data(), exponents.size());
  return window;
}

template <class T>
__global__ void __launch_bounds__(block_threads, 4)
    bilateral_kernel(const __grid_constant__ Window window,
                     const __grid_constant__ BorderedTexels<T> source,
                     const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Tile<T> input(shared_memory(), source, tile, {window.radius, window.radius});
  const int x = tile.x + threadIdx.x % tile_columns;
  const int y = tile.y + threadIdx.x / tile_columns * thread_rows;
  // The definition sums three differences even of gray.
  const float falloff = window.colour_falloff * (T::channels == 1 ? 9 : 1);

  Pixel centres[thread_rows];
  Pixel sums[thread_rows];
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) centres[j] = input(x, y + j);
  const float* exponents = window.exponents;
  for (int column = 0; column <= 2 * window.radius; ++column) {
    const int rise = window.rise[column];
    const T* first = input.at(x + column - window.radius, y - rise);
    slide<thread_rows>(
        exponents, 2 * rise + 1, [&](int i) { return to_pixel(first[i * input.pitch]); },
        [&](int j, float away, Pixel pixel) {
          const Pixel each = pixel.map(centres[j], [](float a, float b) { return fabsf(a - b); });
          const float apart = T::channels == 1 ? each.r : each.r + each.g + each.b;
          pixel.a = 1;
          sums[j] = add_weighted(sums[j], power_of_two(fmaf(apart * apart, falloff, away)), pixel);
        });
    exponents += 2 * rise + 1;
  }
#pragma unroll
  for (int j = 0; j < thread_rows; ++j) {
    const float scale = reciprocal(sums[j].a);
    const Pixel mean = input(x, y + j).map(sums[j], [&](float, float sum) { return sum * scale; });
    write(output, x, y + j, to_texel<T>(mean, true));
  }
}

constexpr Size byte_tile{tile_columns, slide_length* block_threads / tile_columns};
/// Weights are 2^this too large, which brings their products with subnormal numbers into range.
constexpr float byte_gain = 100;

/// The staged pixels of a tile, in whole quads.
constexpr Rect byte_input(Rect tile, int radius) { return tile.grown(round_up(radius, 4), radius); }

/// On 8-bit colour a tap takes eight instructions, where floats take twelve. One adds the three
/// differences up into the low bits of a float. A byte is not converted, but read as the subnormal
/// float that it is.
__global__ void __launch_bounds__(block_threads, 2)
    byte_kernel(const __grid_constant__ Window window,
                const __grid_constant__ BorderedTexels<Rgba8> source,
                const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Rect staged = byte_input(tile, window.radius);
  auto* const colours = reinterpret_cast<std::uint32_t*>(shared_memory());
  for_each_quad<3>(source, staged, [&](int column, int row, const Quad<Rgba8>& quad) {
    store_vector(colours + row * staged.width + column, quad.with_alpha_of({}));
  });
  __syncthreads();
  const int x = tile.x + threadIdx.x % tile_columns;
  const int y = tile.y + threadIdx.x / tile_columns * slide_length;
  if (y >= output.region().bottom()) return;
  const std::uint32_t* own = colours + (y - staged.y) * staged.width + x - staged.x;
  const float steepness = sqrtf(-window.colour_falloff);

  std::uint32_t centres[slide_length];
  SlideSums sums;
#pragma unroll
  for (int j = 0; j < slide_length; ++j) centres[j] = own[j * staged.width];
  const float* exponents = window.exponents;
  for (int column = 0; column <= 2 * window.radius; ++column) {
    const int rise = window.rise[column];
    const std::uint32_t* first = own + column - window.radius - rise * staged.width;
    const auto load = [&](int i) {
      const std::uint32_t word = first[i * staged.width];
      return make_uint4(word & 0xFF, __byte_perm(word, 0, 0x4441), word >> 16, word);
    };
    slide<slide_length>(exponents, 2 * rise + 1, load, [&](int j, float away, uint4 pixel) {
      float biased = rounding_bias;
      asm("{.reg .u32 sum; mov.b32 sum, %0; vabsdiff4.u32.u32.u32.add sum, %1, %2, sum; mov.b32 "
          "%0, sum;}"
          : "+f"(biased)
          : "r"(pixel.w), "r"(centres[j]));
      const float apart = fmaf(biased, steepness, -rounding_bias * steepness);
      sums[j] = add_weighted(
          sums[j], power_of_two(fmaf(apart, -apart, away)),
          {__uint_as_float(pixel.x), __uint_as_float(pixel.y), __uint_as_float(pixel.z), 1});
    });
    exponents += 2 * rise + 1;
  }
#pragma unroll
  for (int j = 0; j < slide_length; ++j) {
    // A subnormal float is its bits times 2^-149.
    const float scale = reciprocal(sums[j].a) * 0x1p49F;
    Rgba8 mean =
        to_texel<Rgba8>(sums[j].map([&](float sum) { return sum * 0x1p100F * scale; }), false);
    if (source.rows.shape.format.alpha && output.region().contains(x, y + j))
      mean.bits &= texel_at<const Rgba8>(source.rows, x, y + j)->bits | 0xFFFFFF;
    write(output, x, y + j, mean);
  }
}

void launch_on_bytes(const Bilateral& filter, const KernelJob& job) {
  const Window window = window_of(filter, byte_gain, job);
  const std::size_t shared =
      sizeof(Rgba8) * byte_input(Rect::of(byte_tile), filter.radius).size().area();
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), byte_tile);
    launch(byte_kernel, {tiling.count, block_threads, shared}, job.stream, window,
           BorderedTexels<Rgba8>{job.input, filter.border}, band, tiling);
  });
}

template <class T>
void launch_on_floats(const Bilateral& filter, const KernelJob& job) {
  const Window window = window_of(filter, 0, job);
  const std::size_t shared = Tile<T>::bytes_for(bilateral_tile, {filter.radius, filter.radius});
  if (shared > job.limits.shared_bytes) return launch_direct<T>(filter, job);
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), bilateral_tile);
    launch(bilateral_kernel<T>, {tiling.count, block_threads, shared}, job.stream, window,
           BorderedTexels<T>{job.input, filter.border}, band, tiling);
  });
}

}  // namespace

bool reads_packed(const Bilateral& /*filter*/, Format format) { return format.depth == Depth::u8; }

void launch_filter(const Bilateral& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() {
    if constexpr (std::is_same_v<T, Rgba8>) {
      launch_on_bytes(filter, job);
    } else {
      launch_on_floats<T>(filter, job);
    }
  });
}

}  // namespace warplight
