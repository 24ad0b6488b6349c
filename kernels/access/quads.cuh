#pragma once

#include "kernels/access/bordered.cuh"
#include "kernels/access/packed_rgb.cuh"
#include "kernels/runtime/launch.cuh"

// For 8-bit kernels that rearrange their input on its way into shared memory. They take it four
// pixels at a time, and so can read packed RGB as it came over the bus.
namespace warplight {

template <class T>
using Quad = Packed<T, 4>;

namespace detail {

template <class T>
__device__ __forceinline__ Quad<T> bordered_quad(const BorderedTexels<T>& source, int x, int y) {
  const int row = source.row(y);
  const int channels = source.rows.channels;
  std::uint32_t words[4] = {};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int column = source.column(x + i);
    if (column == outside_image || row == outside_image) continue;
    const auto* at = source.rows.template at<const std::uint8_t>(column, row);
    words[i] =
        T::channels == 1 ? at[0] : pack_bytes(at[0], at[1], at[2], channels == 4 ? at[3] : 255);
  }
  if constexpr (T::channels == 1) {
    return {pack_bytes(words[0], words[1], words[2], words[3])};
  } else {
    return {words[0], words[1], words[2], words[3]};
  }
}

}  // namespace detail

/// Calls `use(column, row, quad)`, with the whole block, for each quad of a rectangle that starts
/// at a multiple of four and is at least two quads wide. A thread has `Batch` loads in flight.
/// Those past the window take its nearest quad, so that none needs a branch, and `use` is then
/// called again with the right one.
template <int Batch, class T, class Use>
__device__ __forceinline__ void for_each_quad(const BorderedTexels<T>& source, Rect rect, Use use) {
  const Rows& rows = source.rows;
  const Rect window = rows.window;
  const unsigned across = divide_up(rect.width, 4);
  const unsigned count = across * rect.height;
  const unsigned per_quad = ~0U / across + 1;
  const auto place_of = [&](unsigned index) {
    const unsigned row = __umulhi(index, per_quad);
    return make_int2(4 * (index - row * across), row);
  };
  const auto load_all = [&](auto load) {
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < count; first += Batch * block_threads) {
      int2 places[Batch];
      Quad<T> quads[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        places[i] = place_of(min(first + i * block_threads, count - 1));
        quads[i] = reinterpret<Quad<T>>(
            load(min(max(rect.x + places[i].x, window.x & -4), (window.right() - 1) & -4),
                 min(max(rect.y + places[i].y, window.y), window.bottom() - 1)));
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        if (first + i * block_threads < count) use(places[i].x, places[i].y, quads[i]);
      }
    }
  };
  if (T::channels == 4 && rows.channels == 3) {
    if constexpr (T::channels == 4)
      load_all([&](int x, int y) { return load_rgb_quad<std::uint8_t>(rows, x, y); });
  } else {
    load_all([&](int x, int y) { return load_vector<Quad<T>>(texel_at<T>(rows, x, y)); });
  }

  // The quads that are not wholly in the image lie in a frame round these.
  const Size size = rows.shape.size;
  const Rect all{0, 0, static_cast<int>(across), rect.height};
  const Rect inner = all.overlap({-rect.x / 4, -rect.y, size.width / 4, size.height});
  const unsigned beside = (across - inner.width) * inner.height;
  const unsigned outside = count - inner.width * inner.height;
  if (outside == 0) return;
  __syncthreads();
#pragma unroll 1
  for (unsigned index = threadIdx.x; index < outside; index += block_threads) {
    int2 place = place_of(index - beside);
    if (index < beside) {
      const int column = index / inner.height;
      place = {4 * (column < inner.x ? column : column + inner.width),
               inner.y + static_cast<int>(index % inner.height)};
    } else if (place.y >= inner.y) {
      place.y += inner.height;
    }
    use(place.x, place.y, detail::bordered_quad(source, rect.x + place.x, rect.y + place.y));
  }
}

/// Turns four pixels into four words that each hold one channel, and back again.
__device__ __forceinline__ Quad<Rgba8> transposed(const Quad<Rgba8>& quad) {
  const std::uint32_t* word = quad.word;
  const std::uint32_t low[2] = {__byte_perm(word[0], word[1], 0x5140),
                                __byte_perm(word[2], word[3], 0x5140)};
  const std::uint32_t high[2] = {__byte_perm(word[0], word[1], 0x7362),
                                 __byte_perm(word[2], word[3], 0x7362)};
  return {__byte_perm(low[0], low[1], 0x5410), __byte_perm(low[0], low[1], 0x7632),
          __byte_perm(high[0], high[1], 0x5410), __byte_perm(high[0], high[1], 0x7632)};
}

}  // namespace warplight
