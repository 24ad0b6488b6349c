// The bilateral filter. It is bound by arithmetic in colour, and in gray by the unit that takes
// powers. A thread slides down each column of the round window in turn, making results that lie one
// below another, so each pixel that it converts serves them all.

#include "core/ops/approximate.h"
#include "core/ops/bilateral.h"
#include "kernels/access/by_pixel.cuh"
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

Window window_of(const Bilateral& filter, const KernelJob& job) {
  const int radius = filter.radius;
  Window window{radius, filter.colour_falloff};
  std::vector<float> exponents;
  for (int dx = -radius; dx <= radius; ++dx) {
    const int rise = window.rise[dx + radius] = std::sqrt(radius * radius - dx * dx);
    for (int dy = -rise; dy <= rise; ++dy) {
      exponents.push_back(static_cast<float>(dx * dx + dy * dy) * filter.space_falloff);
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

}  // namespace

void launch_filter(const Bilateral& filter, const KernelJob& job) {
  const Window window = window_of(filter, job);
  with_texel_type(job.input, [&]<class T>() {
    const std::size_t shared = Tile<T>::bytes_for(bilateral_tile, {filter.radius, filter.radius});
    if (shared > job.limits.shared_bytes) return launch_direct<T>(filter, job);
    job.in_bands([&](const Target& band) {
      const Tiling tiling(band.region(), bilateral_tile);
      launch(bilateral_kernel<T>, {tiling.count, block_threads, shared}, job.stream, window,
             BorderedTexels<T>{job.input, filter.border}, band, tiling);
    });
  });
}

}  // namespace warplight
