// A dilation or an erosion, with the gray and the table before it and the shrink after it, in one
// trip through memory, which bounds it. A block stages the gray under four rows of results. Each
// warp then spreads one of the eight rows that those have a tap on, and no other row is computed.

#include "core/plan/pass_job.h"
#include "core/plan/program.h"
#include "core/plan/sampled_morphology.h"
#include "kernels/access/quads.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/rank/spread.cuh"

namespace warplight {
namespace {

constexpr int staged_pitch = warp_texels<Gray8>;
constexpr int tile_rows = block_threads / warp_threads / 2;

/// A result's two taps on one axis, within the image.
struct TapPair {
  __device__ static TapPair of(const ResizeAxis& axis, int index) {
    const Taps taps = axis.taps(index);
    const auto inside = [&](int place) { return min(max(place, 0), axis.length - 1); };
    return {{inside(taps.first), inside(taps.first + taps.count - 1)},
            {taps.weights[0], taps.weights[1]}};
  }

  int at[2];
  float weights[2];
};

template <class T>
__device__ __forceinline__ std::uint32_t levels_of(const Quad<T>& quad, const std::uint8_t* table) {
  const auto level = [&](int i) {
    if constexpr (T::channels == 1) {
      return table[__byte_perm(quad.word[0], 0, 0x4440 + i)];
    } else {
      return table[doubled_gray(quad.word[i]) >> 16];
    }
  };
  return pack_bytes(level(0), level(1), level(2), level(3));
}

template <bool Largest, class T>
__global__ void __launch_bounds__(block_threads, 4)
    sampled_kernel(const __grid_constant__ Outline outline, const __grid_constant__ Resize resize,
                   const std::uint8_t* levels, const __grid_constant__ BorderedTexels<T> source,
                   const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ std::uint8_t table[block_threads];
  __shared__ TapPair taps[block_threads];
  __shared__ alignas(16) Gray8 spread[2 * tile_rows][staged_pitch];
  const Rect tile = tiling.tile().overlap(output.region());
  table[threadIdx.x] = levels == nullptr ? threadIdx.x : __ldg(levels + threadIdx.x);
  if (const int i = threadIdx.x; i < tile_rows + tile.width) {
    taps[i] =
        TapPair::of(i < tile_rows ? resize.down : resize.across,
                    i < tile_rows ? min(tile.y + i, tile.bottom() - 1) : tile.x + i - tile_rows);
  }
  __syncthreads();

  const TapPair* columns = taps + tile_rows;
  const int radius = outline.reach.width;
  const Rect staged =
      Rect::between((columns[0].at[0] - radius) & -4, taps[0].at[0] - radius,
                    max(columns[tile.width - 1].at[1] + 1 + radius, columns[0].at[0] + 8),
                    taps[tile_rows - 1].at[1] + 1 + radius);
  auto* const grays = reinterpret_cast<Gray8*>(shared_memory());
  for_each_quad<6>(source, staged, [&](int column, int row, const Quad<T>& quad) {
    store_vector(grays + row * staged_pitch + column, levels_of(quad, table));
  });
  __syncthreads();

  const int warp = threadIdx.x / warp_threads;
  const int own = threadIdx.x % warp_threads * run_texels<Gray8>;
  const Gray8* row = grays + (taps[warp / 2].at[warp % 2] - staged.y) * staged_pitch;
  store_vector(spread[warp] + own, spread_row<Largest>(outline, row + own, staged_pitch));
  __syncthreads();

  if (warp / 2 >= tile.height) return;
  for (int x = threadIdx.x % (2 * warp_threads); x < tile.width; x += 2 * warp_threads) {
    Pixel sum;
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      Pixel across;
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        across = add_weighted(across, columns[x].weights[i],
                              to_pixel(spread[warp / 2 * 2 + j][columns[x].at[i] - staged.x]));
      }
      sum = add_weighted(sum, taps[warp / 2].weights[j], across);
    }
    write(output, tile.x + x, tile.y + warp / 2, to_texel<Gray8>(resize.finish(sum), false));
  }
}

template <class T>
void launch_as(const SampledMorphology& work, const std::uint8_t* table, const KernelJob& job) {
  const auto step = [](const ResizeAxis& axis) { return static_cast<double>(axis.from) / axis.to; };
  // Besides the halo: the second tap, the rounding of a place, and the start on a whole quad.
  const int halo = work.morphology->size.width / 2 * 2;
  const int widest = static_cast<int>((staged_pitch - halo - 6) / step(work.resize->across)) + 1;
  const int rows = static_cast<int>((tile_rows - 1) * step(work.resize->down)) + halo + 3;
  const int width = job.output.region().width;
  const int columns =
      divide_up(width, divide_up(width, std::min(widest, block_threads - tile_rows)));
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), {columns, tile_rows}, 1);
    launch(work.morphology->largest ? sampled_kernel<true, T> : sampled_kernel<false, T>,
           {tiling.count, block_threads, std::size_t{staged_pitch} * rows}, job.stream,
           outline_of(*work.morphology), *work.resize, table,
           BorderedTexels<T>{job.input, work.morphology->border}, band, tiling);
  });
}

}  // namespace

bool launch_sampled_morphology(const PassJob& pass, const KernelJob& job) {
  const std::optional<SampledMorphology> found = SampledMorphology::of(pass.pass.parts);
  if (!found) return false;
  const SampledMorphology& work = *found;
  const std::uint8_t* table = nullptr;
  if (work.table != nullptr) {
    const Pass& first = pass.pass.parts.front();
    table = reinterpret_cast<const std::uint8_t*>(
        job.ring.find_or_fill("gray " + first.table_key(*work.table), 256, [&](std::byte* to) {
          const std::vector<std::uint8_t> levels = tabulate<std::uint8_t>(first, *work.table, 1);
          job.ring.send(to, std::as_bytes(std::span(levels)));
        }));
  }
  job.input.channels == 1 ? launch_as<Gray8>(work, table, job) : launch_as<Rgba8>(work, table, job);
  return true;
}

}  // namespace warplight
