// The first halving is bound by the surface's reads and by the atomics in shared memory. Its tile
// is large enough that one flush of 771 counts is cheap. All further levels together read a third
// as much, so every zoom has its level for little more than the view's own would cost.

#include "core/image/mip_levels.h"
#include "kernels/access/writer.cuh"
#include "kernels/display/mipmaps.h"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int warps = block_threads / warp_threads;

struct Level {
  cudaSurfaceObject_t surface;
  Size size;
};

template <class Value>
__device__ __forceinline__ Value read_surface(cudaSurfaceObject_t surface, int byte, int y) {
  if constexpr (sizeof(Value) > 16) {
    return reinterpret<Value>(Run<uint4, 2>{surf2Dread<uint4>(surface, byte, y),
                                            surf2Dread<uint4>(surface, byte + 16, y)});
  } else {
    using Word = std::conditional_t<
        sizeof(Value) == 1, std::uint8_t,
        std::conditional_t<sizeof(Value) == 2, std::uint16_t,
                           std::conditional_t<sizeof(Value) == 16, uint4, WordsOf<Value>>>>;
    return reinterpret<Value>(surf2Dread<Word>(surface, byte, y));
  }
}

/// A pixel covers two of the level before, each way. On an odd side the middle one covers three.
__device__ __forceinline__ int first_covered(int place, int finer_length) {
  return min(2 * place + (finer_length % 2 == 1 && 2 * place >= max(finer_length / 2, 1) ? 1 : 0),
             finer_length);
}

/// Makes `RowCount` pixels, one below another, and shows `see` each pixel that they cover.
template <class T, int RowCount, class See>
__device__ __forceinline__ void halve(Level finer, Level level, bool has_alpha, int x, int top,
                                      See see) {
  const int left = first_covered(x, finer.size.width);
  const int width = first_covered(x + 1, finer.size.width) - left;
  const auto row_of = [&](int y) { return first_covered(top + y, finer.size.height); };
  const auto texel = [&](int u, int v) {
    return read_surface<T>(finer.surface, u * int{sizeof(T)}, v);
  };
  const auto store = [&](int y, Pixel sum, float share) {
    const Pixel mean = add_weighted({}, share, sum);
    if (level.surface == 0) return;
    write_surface({.surface = level.surface}, x * sizeof(T), top + y,
                  to_texel<T>(has_alpha ? unpremultiplied(mean) : mean, has_alpha));
  };
  const auto add = [&](Pixel& sum, T covered) {
    const Pixel pixel = to_pixel(covered);
    see(pixel);
    sum = add_weighted(sum, 1, has_alpha ? premultiplied(pixel) : pixel);
  };
  if (width == 2 && top + RowCount <= level.size.height &&
      row_of(RowCount) - row_of(0) == 2 * RowCount) {
    Run<T, 2> pairs[2 * RowCount];
#pragma unroll
    for (int i = 0; i < 2 * RowCount; ++i) {
      const int v = row_of(0) + i;
      pairs[i] = finer.size.width % 2 == 0
                     ? read_surface<Run<T, 2>>(finer.surface, left * int{sizeof(T)}, v)
                     : Run<T, 2>{texel(left, v), texel(left + 1, v)};
    }
#pragma unroll
    for (int y = 0; y < RowCount; ++y) {
      Pixel sum;
#pragma unroll
      for (int i = 0; i < 4; ++i) add(sum, pairs[2 * y + i / 2].at[i % 2]);
      store(y, sum, 0.25F);
    }
    return;
  }
#pragma unroll 1
  for (int y = 0; y < RowCount && top + y < level.size.height; ++y) {
    Pixel sum;
    for (int v = row_of(y); v < row_of(y + 1); ++v) {
      for (int u = left; u < left + width; ++u) add(sum, texel(u, v));
    }
    store(y, sum, 1.F / (width * (row_of(y + 1) - row_of(y))));
  }
}

template <class T>
constexpr int thread_rows = sizeof(T) <= 4 ? 4 : 2;

template <class T, bool Counts>
__global__ void __launch_bounds__(block_threads)
    halve_kernel(const Level finer, const Level level, const Format format, ToneCounts* tones,
                 const Tiling tiling) {
  __shared__ std::uint32_t counts[Counts ? ToneCounts::slot_count : 1];
  for (int slot = threadIdx.x; Counts && slot < ToneCounts::slot_count; slot += block_threads)
    counts[slot] = 0;
  if (Counts) __syncthreads();
  const Format known{depth_of<typename T::Sample>, T::channels > 1 && format.colour,
                     T::channels > 1 && format.alpha};
  const Rect tile = tiling.tile().overlap(Rect::of(level.size));
  const int x = tile.x + threadIdx.x % warp_threads;
#pragma unroll 1
  for (int y = tile.y + threadIdx.x / warp_threads * thread_rows<T>;
       y < tile.bottom() && x < tile.right(); y += warps * thread_rows<T>) {
    halve<T, thread_rows<T>>(finer, level, known.alpha, x, y, [&](Pixel pixel) {
      if (Counts) ToneCounts::tally(pixel, known, [&](int slot) { atomicAdd(&counts[slot], 1U); });
    });
  }
  if (!Counts) return;
  __syncthreads();
  for (int slot = threadIdx.x; slot < ToneCounts::slot_count; slot += block_threads) {
    if (counts[slot] != 0) atomicAdd(&tones->counts[slot], counts[slot]);
  }
}

}  // namespace

void launch_mipmaps(std::span<const cudaSurfaceObject_t> surfaces, const Shape& shape,
                    ToneCounts* tones, cudaStream_t stream) {
  check(cudaMemsetAsync(tones, 0, sizeof(ToneCounts), stream), "clearing a histogram");
  // A lone pixel has no smaller level. It is counted, and nothing is written.
  const auto level = [&](std::size_t i) {
    return Level{i < surfaces.size() ? surfaces[i] : 0, mip_size(shape.size, static_cast<int>(i))};
  };
  with_texel_type({.shape = shape, .channels = shape.format.padded_channels()}, [&]<class T>() {
    for (std::size_t i = 1; i < std::max<std::size_t>(surfaces.size(), 2); ++i) {
      const Tiling tiling(Rect::of(level(i).size),
                          {warp_threads, i == 1 ? 128 : warps * thread_rows<T>});
      launch(i == 1 ? halve_kernel<T, true> : halve_kernel<T, false>, {tiling.count}, stream,
             level(i - 1), level(i), shape.format, tones, tiling);
    }
  });
}

}  // namespace warplight
