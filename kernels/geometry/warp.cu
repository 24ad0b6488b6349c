// Affine, perspective, lens and tabled warps. A smooth map sends neighbouring results to
// neighbouring pixels, so each thread gathers straight from the image, through the cache. They are
// bound by instructions: a thread keeps to a few columns and goes down, so the map's terms for a
// column are worked out once, and those for a row once for all of its columns.

#include "core/ops/warps/estimate.h"
#include "core/ops/warps/remap.h"
#include "kernels/access/bordered.cuh"
#include "kernels/access/writer.cuh"
#include "kernels/runtime/card_kind.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int thread_columns = 4;
constexpr int row_threads = 16;
constexpr int rows_at_once = block_threads / row_threads;
constexpr Size warp_tile{thread_columns * row_threads, 4 * rows_at_once};
constexpr int bits = WarpPlace::fraction_bits;

/// As a call, so that none of its doubles is computed ahead of need.
template <class Map>
__device__ __noinline__ WarpPlace place_in_doubles(const Map& map, int x, int y, bool whole) {
  return map.place(x, y, whole);
}

/// A map that finds its places in the way that is quickest on this card.
template <class Map>
struct DeviceMap {
  __device__ __forceinline__ WarpPlace place(int x, int y, bool whole) const {
    if constexpr (is_data_centre_card) {
      return map.place(x, y, whole);
    } else {
      bool is_sure = true;
      const WarpPlace place = estimate.place(x, y, whole, is_sure);
      return is_sure ? place : place_in_doubles(map, x, y, whole);
    }
  }

  Map map;
  PlaceEstimate<Map> estimate{map};
};

template <class Map>
Warp<DeviceMap<Map>> for_device(const Warp<Map>& warp) {
  return {warp, {warp.map}, warp.size, warp.filter, warp.by_alpha, warp.tie_break};
}
Warp<TabledMap> for_device(const Warp<TabledMap>& warp) { return warp; }

/// The definition, for any place and layout. Packed RGB can be read too.
template <class T, class Map>
__device__ __forceinline__ T sample_anywhere(const Warp<Map>& filter,
                                             const BorderedTexels<T>& source, WarpPlace place) {
  const auto read = [&](int x, int y) {
    x = source.column(x);
    y = source.row(y);
    if (x == outside_image || y == outside_image) return Pixel{};
    return load_samples(source.rows.template at<const typename T::Sample>(x, y),
                        source.rows.channels);
  };
  return to_texel<T>(filter.sample(read, place), filter.by_alpha);
}

/// Whether the pixels from `before` left of and above a place, to `after` past it, are all there.
__device__ __forceinline__ bool lies_within(Rect window, WarpPlace place, int before, int after) {
  const auto along = [&](int at, int first, int count) {
    return static_cast<unsigned>((at >> bits) - before - first) <
           static_cast<unsigned>(max(count - before - after, 0));
  };
  return along(place.x, window.x, window.width) && along(place.y, window.y, window.height);
}

/// `Filter` is a constant here, so the definition's loops unroll, and no tap tests a coordinate.
template <ResizeFilter Filter, class T, class Map>
__device__ __forceinline__ T sample_within(Warp<Map> filter, const Rows& rows, WarpPlace place) {
  filter.filter = Filter;
  filter.border = Border::replicate;
  filter.by_alpha &= T::channels == 4;
  const auto read = [&](int x, int y) { return to_pixel(*texel_at<const T>(rows, x, y)); };
  return to_texel<T>(filter.sample(read, place), filter.by_alpha);
}

template <class T, class Map>
__global__ void __launch_bounds__(block_threads)
    warp_kernel(const __grid_constant__ Warp<Map> filter,
                const __grid_constant__ BorderedTexels<T> source,
                const __grid_constant__ Target output, const Tiling tiling) {
  using enum ResizeFilter;
  const Rect tile = tiling.tile().overlap(output.region());
  const int x = tiling.tile().x + threadIdx.x % warp_tile.width;
  if (x < tile.x || x >= tile.right()) return;
#pragma unroll 1
  for (int y = tile.y + threadIdx.x / warp_tile.width; y < tile.bottom();
       y += block_threads / warp_tile.width) {
    const WarpPlace place = filter.place(x, y);
    write(output, x, y,
          !lies_within(source.rows.window, place, 1, 2) ? sample_anywhere(filter, source, place)
          : filter.filter == linear ? sample_within<linear, T>(filter, source.rows, place)
          : filter.filter == cubic  ? sample_within<cubic, T>(filter, source.rows, place)
                                    : sample_within<nearest, T>(filter, source.rows, place));
  }
}

/// Two neighbouring pixels of a row, with the two samples of each colour side by side.
struct Pair {
  std::uint32_t reds_and_greens;
  std::uint32_t blues_and_alphas;
};

template <int Channels>
__device__ __forceinline__ Pair load_pair(const std::uint8_t* at) {
  if constexpr (Channels == 1) {
    return {__byte_perm(__ldg(at), __ldg(at + 1), 0x0040), ~0U};
  } else if constexpr (Channels == 4) {
    const auto* words = reinterpret_cast<const std::uint32_t*>(at);
    const std::uint32_t left = __ldg(words);
    const std::uint32_t right = __ldg(words + 1);
    return {__byte_perm(left, right, 0x5140), __byte_perm(left, right, 0x7362)};
  } else {
    const auto skipped = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(at) % 4);
    const auto* words = reinterpret_cast<const std::uint32_t*>(at - skipped);
    const std::uint32_t middle = __ldg(words + 1);
    const std::uint32_t low = __funnelshift_r(__ldg(words), middle, 8 * skipped);
    const std::uint32_t high =
        __funnelshift_r(middle, skipped == 3 ? __ldg(words + 2) : 0, 8 * skipped);
    return {__byte_perm(low, high, 0x4130), __byte_perm(low, high, 0x0052)};
  }
}

/// The linear filter on opaque 8-bit pixels, in whole numbers, which give the definition's bits.
template <int Channels>
__device__ __forceinline__ std::uint32_t interpolate(Pair upper, Pair lower, WarpPlace place) {
  constexpr unsigned one = WarpPlace::one;
  constexpr unsigned half = one * one / 2;
  const unsigned across = one + (place.x & (one - 1)) * 0xFFFF;
  const unsigned below = across * (place.y & (one - 1));
  const unsigned above = across * one - below;
  const unsigned red =
      __dp2a_lo(above, upper.reds_and_greens, __dp2a_lo(below, lower.reds_and_greens, half));
  if constexpr (Channels == 1) return red >> (2 * bits);
  const unsigned green =
      __dp2a_hi(above, upper.reds_and_greens, __dp2a_hi(below, lower.reds_and_greens, half));
  const unsigned blue =
      __dp2a_lo(above, upper.blues_and_alphas, __dp2a_lo(below, lower.blues_and_alphas, half));
  // Each level is moved into the third byte of its sum.
  constexpr int up = 16 - 2 * bits;
  return __byte_perm(__byte_perm(red << up, green << up, 0x0062), (blue << up) | 0xFF000000,
                     0x7610);
}

/// A thread's gray pixels lie side by side, and are stored as a word. Its colour pixels lie apart,
/// so that a warp's loads fall on few lines of the cache.
template <int Channels, class Map>
__global__ void __launch_bounds__(block_threads, 4) byte_warp_kernel(
    const __grid_constant__ Warp<Map> filter,
    const __grid_constant__ BorderedTexels<Texel<std::uint8_t, Channels == 1 ? 1 : 4>> source,
    const __grid_constant__ Target output, const Tiling tiling) {
  using T = Texel<std::uint8_t, Channels == 1 ? 1 : 4>;
  constexpr int apart = Channels == 1 ? 1 : row_threads;
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const Rect window = source.rows.window;
  const int left = tile.x + threadIdx.x % row_threads * (Channels == 1 ? thread_columns : 1);
  const auto column = [&](int i) {
    return std::clamp(left + i * apart, region.x, region.right() - 1);
  };
  const auto pitch = static_cast<int>(source.rows.pitch);
  const std::uint32_t fill = to_texel<T>(filter.fill, filter.by_alpha).bits;
  const Rect reached = filter.border == Border::zero
                           ? Rect::of(filter.size).grown(1, 1)
                           : Rect{}.grown(2 * WarpPlace::furthest, 2 * WarpPlace::furthest);
  const bool is_plain = Channels > 1 && output.kind == Target::Kind::device_rows &&
                        output.rows.channels == 4 && tile.x >= region.x &&
                        tile.right() <= region.right();
#pragma unroll 1
  for (int y = tile.y + threadIdx.x / row_threads; y < min(tile.bottom(), region.bottom());
       y += rows_at_once) {
    WarpPlace places[thread_columns];
    Pair pairs[thread_columns][2];
#pragma unroll
    for (int i = 0; i < thread_columns; ++i) places[i] = filter.map.place(column(i), y, false);
    unsigned unusual = 0;
#pragma unroll
    for (int i = 0; i < thread_columns; ++i) {
      const bool is_within = lies_within(window, places[i], 0, 1);
      const int across = is_within ? (places[i].x >> bits) - window.x : 0;
      const int down = is_within ? (places[i].y >> bits) - window.y : 0;
      const auto* at = reinterpret_cast<const std::uint8_t*>(source.rows.data) +
                       std::int64_t{down} * pitch + across * Channels;
      pairs[i][0] = load_pair<Channels>(at);
      pairs[i][1] = load_pair<Channels>(at + pitch);
      unusual |= is_within ? 0 : 1 << i;
    }
    std::uint32_t results[thread_columns];
#pragma unroll
    for (int i = 0; i < thread_columns; ++i) {
      results[i] = interpolate<Channels>(pairs[i][0], pairs[i][1], places[i]);
      if (Channels == 4 &&
          (pairs[i][0].blues_and_alphas & pairs[i][1].blues_and_alphas) < 0xFFFF0000)
        unusual |= 1 << i;
    }
    if (unusual != 0) {
#pragma unroll
      for (int i = 0; i < thread_columns; ++i) {
        if (lies_within(reached, places[i], 0, 1)) continue;
        results[i] = fill;
        unusual &= ~(1 << i);
      }
    }
    if constexpr (Channels == 1) {
      write(output, left, y,
            Packed<T, 4>{pack_bytes(results[0], results[1], results[2], results[3])});
    } else {
      T* const to = texel_at<T>(output.rows, left, y);
#pragma unroll
      for (int i = 0; i < thread_columns; ++i) {
        if (is_plain)
          to[i * apart] = {results[i]};
        else
          write(output, left + i * apart, y, T{results[i]});
      }
    }
    for (; unusual != 0; unusual &= unusual - 1) {
      const int i = __ffs(unusual) - 1;
      write(output, left + i * apart, y,
            sample_anywhere(filter, source, filter.map.place(column(i), y, false)));
    }
  }
}

}  // namespace

template <class Map>
bool reads_packed(const Warp<Map>& filter, Format format) {
  return format.depth == Depth::u8 && filter.filter == ResizeFilter::linear &&
         filter.size.width > 1 && filter.size.height > 1;
}

template <class Map>
void launch_filter(const Warp<Map>& warp, const KernelJob& job) {
  const auto filter = for_device(warp);
  using Places = decltype(filter.map);
  job.in_bands([&](const Target& band) {
    const Tiling tiling(band.region(), warp_tile);
    const auto run = [&]<class T>(void (*kernel)(Warp<Places>, BorderedTexels<T>, Target, Tiling)) {
      launch(kernel, {tiling.count}, job.stream, filter,
             BorderedTexels<T>{job.input, filter.border}, band, tiling);
    };
    if (!reads_packed(warp, job.input.shape.format))
      return with_texel_type(job.input, [&]<class T>() { run(warp_kernel<T, Places>); });
    if (job.input.channels == 1) return run(byte_warp_kernel<1, Places>);
    run(job.input.channels == 3 ? byte_warp_kernel<3, Places> : byte_warp_kernel<4, Places>);
  });
}

template bool reads_packed(const Warp<AffineMap>&, Format);
template void launch_filter(const Warp<AffineMap>&, const KernelJob&);
template bool reads_packed(const Warp<PerspectiveMap>&, Format);
template void launch_filter(const Warp<PerspectiveMap>&, const KernelJob&);
template bool reads_packed(const Warp<LensMap>&, Format);
template void launch_filter(const Warp<LensMap>&, const KernelJob&);
template bool reads_packed(const Warp<TabledMap>&, Format);
template void launch_filter(const Warp<TabledMap>&, const KernelJob&);

}  // namespace warplight
