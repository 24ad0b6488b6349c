#pragma once

#include "kernels/access/texel.cuh"

// Four pixels of packed RGB are three whole words of 8-bit samples, three double words of 16-bit,
// or three quad words of float. So a thread that takes four pixels makes only aligned accesses, and
// a warp's lie side by side.
namespace warplight {

template <class Sample>
using RgbaQuad = Run<Texel<Sample, 4>, 4>;

template <class Sample>
__device__ __forceinline__ RgbaQuad<Sample> load_rgb_quad(const Rows& rows, int x, int y) {
  using Third = Run<Sample, 4>;
  const auto* from = reinterpret_cast<const Third*>(texel_at<Sample[3]>(rows, x, y));
  if constexpr (sizeof(Sample) == 1) {
    constexpr std::uint32_t opaque = 0xFF000000;
    const auto a = load_vector<std::uint32_t>(from);
    const auto b = load_vector<std::uint32_t>(from + 1);
    const auto c = load_vector<std::uint32_t>(from + 2);
    return {{{a | opaque},
             {__byte_perm(a, b, 0x0543) | opaque},
             {__byte_perm(b, c, 0x0432) | opaque},
             {c >> 8 | opaque}}};
  } else {
    const Third thirds[3] = {load_vector<Third>(from), load_vector<Third>(from + 1),
                             load_vector<Third>(from + 2)};
    Run<Sample, 16> padded;
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      const int packed = i / 4 * 3 + i % 4;
      padded.at[i] =
          i % 4 == 3 ? Sample(Texel<Sample, 4>::full) : thirds[packed / 4].at[packed % 4];
    }
    return reinterpret<RgbaQuad<Sample>>(padded);
  }
}

template <class Sample>
__device__ __forceinline__ void store_rgb_quad(const Rows& rows, int x, int y,
                                               const RgbaQuad<Sample>& quad) {
  using Third = Run<Sample, 4>;
  auto* to = reinterpret_cast<Third*>(texel_at<Sample[3]>(rows, x, y));
  if constexpr (sizeof(Sample) == 1) {
    store_vector(to, __byte_perm(quad.at[0].bits, quad.at[1].bits, 0x4210));
    store_vector(to + 1, __byte_perm(quad.at[1].bits, quad.at[2].bits, 0x5421));
    store_vector(to + 2, __byte_perm(quad.at[2].bits, quad.at[3].bits, 0x6542));
  } else {
    const auto padded = reinterpret<Run<Sample, 16>>(quad);
    Third thirds[3];
#pragma unroll
    for (int i = 0; i < 12; ++i) thirds[i / 4].at[i % 4] = padded.at[i / 3 * 4 + i % 3];
#pragma unroll
    for (int i = 0; i < 3; ++i) store_vector(to + i, thirds[i]);
  }
}

/// Four pixels from a column that is a multiple of four. RGBA texels may come from packed RGB.
template <class T>
__device__ __forceinline__ Run<T, 4> load_quad(const Rows& rows, int x, int y) {
  if constexpr (T::channels == 4) {
    if (rows.channels == 3) return load_rgb_quad<typename T::Sample>(rows, x, y);
  }
  return load_vector<Run<T, 4>>(texel_at<T>(rows, x, y));
}

/// The same for a thread's whole run.
template <class T>
__device__ __forceinline__ PackedRun<T> load_run(const Rows& rows, int x, int y) {
  if constexpr (T::channels == 4) {
    return reinterpret<PackedRun<T>>(load_quad<T>(rows, x, y));
  } else {
    return load_vector<PackedRun<T>>(texel_at<T>(rows, x, y));
  }
}

}  // namespace warplight
