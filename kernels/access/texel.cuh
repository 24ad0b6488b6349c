#pragma once

#include <cstring>

#include "core/image/rows.h"

// Pixels as device memory holds them, and the conversions to and from Pixel.
namespace warplight {

/// `Count` whole texels that are loaded or stored as one aligned vector.
template <class Element, int Count>
struct alignas(sizeof(Element) * Count < 16 ? sizeof(Element) * Count : 16) Run {
  Element at[Count];
};

template <class SampleType, int ChannelCount>
struct alignas(sizeof(SampleType) * ChannelCount) Texel {
  using Sample = SampleType;
  static constexpr int channels = ChannelCount;
  static constexpr float full = full_scale(depth_of<Sample>);
  /// The machine's own type of this size. Held in it, a texel stays packed in its registers.
  using Bits = std::conditional_t<
      channels == 1, Sample,
      std::conditional_t<sizeof(Sample) == 1, std::uint32_t,
                         std::conditional_t<sizeof(Sample) == 2, uint2, float4>>>;

  Bits bits;
};

using Gray8 = Texel<std::uint8_t, 1>;
using Rgba8 = Texel<std::uint8_t, 4>;

template <class To, class From>
__device__ __forceinline__ To reinterpret(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// The same bytes as whole words, which is how the compiler is told to move them as vectors.
template <class Value>
using WordsOf = std::conditional_t<
    sizeof(Value) % 16 == 0, Run<uint4, divide_up<int>(sizeof(Value), 16)>,
    std::conditional_t<sizeof(Value) == 8, uint2,
                       std::conditional_t<sizeof(Value) == 4, std::uint32_t, Value>>>;

template <class Value>
__device__ __forceinline__ Value load_vector(const void* address) {
  const WordsOf<Value> words = *static_cast<const WordsOf<Value>*>(address);
  return reinterpret<Value>(words);
}

template <class Value>
__device__ __forceinline__ void store_vector(void* address, const Value& value) {
  *static_cast<WordsOf<Value>*>(address) = reinterpret<WordsOf<Value>>(value);
}

/// To device memory. Given plain stores, the compiler may split a vector into its words, to share
/// them with another branch.
template <class Value>
__device__ __forceinline__ void store_global(void* address, const Value& value) {
  const auto words = reinterpret<WordsOf<Value>>(value);
  if constexpr (sizeof(Value) >= 16) {
#pragma unroll
    for (int i = 0; i < sizeof(Value) / 16; ++i)
      __stwb(static_cast<uint4*>(address) + i, words.at[i]);
  } else if constexpr (sizeof(Value) == 8) {
    __stwb(static_cast<uint2*>(address), words);
  } else {
    store_vector(address, value);
  }
}

/// Byte or half-word `index` of a word as a float. Placing it in the low bits of `rounding_bias`
/// and subtracting runs at four times the rate of the conversion instruction.
template <class Sample>
__device__ __forceinline__ float sample_of(std::uint32_t word, int index) {
  const unsigned picks = sizeof(Sample) == 1 ? 0x7440 + index : 0x7410 + 0x22 * index;
  return __uint_as_float(__byte_perm(word, __float_as_uint(rounding_bias), picks)) - rounding_bias;
}

/// A word whose low bits hold a value that is already within range, rounded.
__device__ __forceinline__ std::uint32_t low_bits(float value) {
  return __float_as_uint(value + rounding_bias);
}

__device__ __forceinline__ std::uint32_t pack_bytes(std::uint32_t a, std::uint32_t b,
                                                    std::uint32_t c, std::uint32_t d) {
  return __byte_perm(__byte_perm(a, b, 0x0040), __byte_perm(c, d, 0x0040), 0x5410);
}

/// The sum of `gray_of` for 8-bit RGBA, doubled so that the level is its third byte.
__device__ __forceinline__ std::uint32_t doubled_gray(std::uint32_t word) {
  return __dp2a_hi(2U * 3735, word, __dp2a_lo(2U * (19235U << 16 | 9798), word, 2U * 16384));
}

template <class Sample, int Channels>
__device__ __forceinline__ Pixel to_pixel(Texel<Sample, Channels> texel) {
  const auto bits = texel.bits;
  if constexpr (Channels == 1) {
    float value = bits;
    if constexpr (sizeof(Sample) < 4) value = sample_of<Sample>(bits, 0);
    return {value, value, value, texel.full};
  } else if constexpr (sizeof(Sample) == 1) {
    return {sample_of<Sample>(bits, 0), sample_of<Sample>(bits, 1), sample_of<Sample>(bits, 2),
            sample_of<Sample>(bits, 3)};
  } else if constexpr (sizeof(Sample) == 2) {
    return {sample_of<Sample>(bits.x, 0), sample_of<Sample>(bits.x, 1),
            sample_of<Sample>(bits.y, 0), sample_of<Sample>(bits.y, 1)};
  } else {
    return {bits.x, bits.y, bits.z, bits.w};
  }
}

/// For a pixel that is within range already.
template <class T>
__device__ __forceinline__ T pack_texel(Pixel pixel) {
  using Sample = typename T::Sample;
  if constexpr (std::is_same_v<Sample, float>) {
    if constexpr (T::channels == 1)
      return {pixel.r};
    else
      return {make_float4(pixel.r, pixel.g, pixel.b, pixel.a)};
  } else if constexpr (T::channels == 1) {
    return {static_cast<Sample>(low_bits(pixel.r))};
  } else if constexpr (sizeof(Sample) == 1) {
    return {pack_bytes(low_bits(pixel.r), low_bits(pixel.g), low_bits(pixel.b), low_bits(pixel.a))};
  } else {
    return {make_uint2(__byte_perm(low_bits(pixel.r), low_bits(pixel.g), 0x5410),
                       __byte_perm(low_bits(pixel.b), low_bits(pixel.a), 0x5410))};
  }
}

__device__ __forceinline__ std::uint32_t clamp_to_bytes(int a, int b, int c, int d) {
  const auto push = [](std::uint32_t word, int low, int high) {
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(high), "r"(low));
    return word;
  };
  return push(push(0, c, d), a, b);
}

/// Clamps, rounds and packs four samples, which is two instructions on recent cards. NaN gives 0.
__device__ __forceinline__ std::uint32_t round_to_bytes(float a, float b, float c, float d) {
  return clamp_to_bytes(__float2int_rn(a), __float2int_rn(b), __float2int_rn(c), __float2int_rn(d));
}

/// Clamps and rounds. An image without real alpha stays opaque, whatever the filter summed.
template <class T>
__device__ __forceinline__ T to_texel(Pixel pixel, bool has_alpha) {
  if constexpr (std::is_same_v<T, Rgba8>) {
    // A constant among the four would keep their conversion from joining their packing.
    const std::uint32_t word =
        round_to_bytes(pixel.r, pixel.g, pixel.b, has_alpha ? pixel.a : pixel.b);
    return {has_alpha ? word : word | 0xFF000000};
  } else {
    if (!has_alpha) pixel.a = T::full;
    if constexpr (!std::is_same_v<typename T::Sample, float>) {
      pixel = pixel.map([](float value) { return clamp_to(value, 0, T::full); });
      pixel.a = clamp_to(pixel.a, 0, T::full);
    }
    return pack_texel<T>(pixel);
  }
}

/// Texels side by side as words, so that narrow ones stay packed in their registers.
template <class T, int Count>
struct alignas(sizeof(T) * Count < 16 ? sizeof(T) * Count : 16) Packed {
  static constexpr int words = sizeof(T) * Count / 4;

  /// Clamps and rounds `pixel(i)` for each texel.
  template <class PixelAt>
  static __device__ __forceinline__ Packed of(PixelAt pixel, bool has_alpha) {
    if constexpr (std::is_same_v<T, Gray8>) {
      Packed packed;
#pragma unroll
      for (int i = 0; i < Count; i += 4) {
        packed.word[i / 4] =
            round_to_bytes(pixel(i).r, pixel(i + 1).r, pixel(i + 2).r, pixel(i + 3).r);
      }
      return packed;
    } else {
      Run<T, Count> run;
#pragma unroll
      for (int i = 0; i < Count; ++i) run.at[i] = to_texel<T>(pixel(i), has_alpha);
      return reinterpret<Packed>(run);
    }
  }

  __device__ __forceinline__ Pixel operator[](int i) const {
    if constexpr (sizeof(T) < 4) {
      constexpr int each = 4 / sizeof(T);
      return Pixel{0, 0, 0, T::full}.with_gray(
          sample_of<typename T::Sample>(word[i / each], i % each));
    } else {
      return to_pixel(reinterpret<Run<T, Count>>(*this).at[i]);
    }
  }

  /// These colours with the alpha of `original`.
  __device__ __forceinline__ Packed with_alpha_of(const Packed& original) const {
    Packed result = *this;
    if constexpr (T::channels == 4) {
      constexpr std::uint32_t alpha = ~0U << (32 - 8 * sizeof(typename T::Sample));
#pragma unroll
      for (int i = words / Count - 1; i < words; i += words / Count) {
        result.word[i] = (word[i] & ~alpha) | (original.word[i] & alpha);
      }
    }
    return result;
  }

  std::uint32_t word[words];
};

/// What a thread takes from a row: a whole vector, and the four pixels that packed RGB needs.
template <class T>
constexpr int run_texels = sizeof(T) < 4 ? 16 / sizeof(T) : 4;
template <class T>
using PackedRun = Packed<T, run_texels<T>>;

template <class T>
__device__ __forceinline__ T* texel_at(const Rows& rows, int x, int y) {
  return reinterpret_cast<T*>(rows.data + (y - rows.window.y) * rows.pitch) + (x - rows.window.x);
}

/// Calls `function.template operator()<T>()` with the Texel of gray or RGBA device rows.
template <class Function>
void with_texel_type(const Rows& rows, Function function) {
  with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    if (rows.channels == 1) return function.template operator()<Texel<Sample, 1>>();
    function.template operator()<Texel<Sample, 4>>();
  });
}

}  // namespace warplight
