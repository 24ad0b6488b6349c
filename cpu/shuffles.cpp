#include "cpu/shuffles.h"

#ifdef __x86_64__

#include "cpu/avx2.h"

namespace warplight {
namespace {

/// Each half of the table is eight rows of 16, held as its XOR with the row before. An index picks
/// from every row up to its own, and is negative for the later ones, so the picks telescope.
WL_AVX2 int look_up(const std::uint8_t* table, const std::uint8_t* in, int count,
                    std::uint8_t* out) {
  constexpr int half_table = 128;
  std::array<std::uint8_t, 2 * half_table> steps{};
  for (int i = 0; i < 2 * half_table; i += half_bytes) {
    const __m128i before =
        i % half_table == 0 ? _mm_setzero_si128() : load_half(table + i - half_bytes);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(&steps[i]), load_half(table + i) ^ before);
  }
  int done = 0;
  for (; done + 2 * half_bytes <= count; done += 2 * half_bytes) {
    const __m256i values = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(in + done));
    __m256i index = values & _mm256_set1_epi8(half_table - 1);
    __m256i low = _mm256_setzero_si256();
    __m256i high = low;
    for (int row = 0; row < half_table; row += half_bytes) {
      low ^= _mm256_shuffle_epi8(in_both_halves(&steps[row]), index);
      high ^= _mm256_shuffle_epi8(in_both_halves(&steps[half_table + row]), index);
      index = _mm256_subs_epi8(index, _mm256_set1_epi8(half_bytes));
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + done),
                        _mm256_blendv_epi8(low, high, values));
  }
  return done;
}

/// Each half of a register holds four pixels. For RGB that is 12 of its bytes, so a load or store
/// reaches two pixels further than it needs.
template <int Channels>
constexpr int reach = register_pixels + (Channels == 3 ? 2 : 0);

/// From four pixels, one channel as four 32-bit numbers.
template <int Channels, int Channel>
constexpr Picks widening = [] {
  Picks picks{};
  for (int i = 0; i < half_bytes; ++i) {
    picks[i] = static_cast<std::int8_t>(i % 4 == 0 ? i / 4 * Channels + Channel : -1);
  }
  return picks;
}();

/// From four bytes of each channel in turn, four pixels.
template <int Channels>
constexpr Picks interleaving = [] {
  Picks picks{};
  for (int i = 0; i < 4 * Channels; ++i)
    picks[i] = static_cast<std::int8_t>(i % Channels * 4 + i / Channels);
  return picks;
}();

template <int Channels, int Channel>
WL_AVX2 __m256 channel_of(__m256i pixels) {
  if (Channel == Channels) return _mm256_set1_ps(255);
  return _mm256_cvtepi32_ps(
      _mm256_shuffle_epi8(pixels, in_both_halves(&widening<Channels, Channel>)));
}

template <int Channels>
WL_AVX2 int unpack(const std::uint8_t* samples, int count, PlanarRow& planar) {
  int done = 0;
  for (; done + reach<Channels> <= count; done += register_pixels) {
    const std::uint8_t* first = samples + done * Channels;
    const __m256i pixels = _mm256_set_m128i(load_half(first + 4 * Channels), load_half(first));
    _mm256_store_ps(&planar.r[done], channel_of<Channels, 0>(pixels));
    _mm256_store_ps(&planar.g[done], channel_of<Channels, 1>(pixels));
    _mm256_store_ps(&planar.b[done], channel_of<Channels, 2>(pixels));
    _mm256_store_ps(&planar.a[done], channel_of<Channels, 3>(pixels));
  }
  return done;
}

/// Rounds half to even. NaN and what is below 0 come out negative, which packing turns to 0.
WL_AVX2 __m256i whole_numbers(const float* values) {
  return _mm256_cvtps_epi32(_mm256_min_ps(_mm256_set1_ps(255), _mm256_load_ps(values)));
}

template <int Channels>
WL_AVX2 int pack(const PlanarRow& planar, int count, std::uint8_t* samples) {
  int done = 0;
  for (; done + reach<Channels> <= count; done += register_pixels) {
    const __m256i blue = whole_numbers(&planar.b[done]);
    const __m256i bytes = _mm256_packus_epi16(
        _mm256_packs_epi32(whole_numbers(&planar.r[done]), whole_numbers(&planar.g[done])),
        _mm256_packs_epi32(blue, Channels == 4 ? whole_numbers(&planar.a[done]) : blue));
    const __m256i pixels = _mm256_shuffle_epi8(bytes, in_both_halves(&interleaving<Channels>));
    std::uint8_t* first = samples + done * Channels;
    _mm_storeu_si128(reinterpret_cast<__m128i*>(first), _mm256_castsi256_si128(pixels));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(first + 4 * Channels),
                     _mm256_extracti128_si256(pixels, 1));
  }
  return done;
}

}  // namespace

int shuffle_look_up(const std::uint8_t* table, const std::uint8_t* in, int count,
                    std::uint8_t* out) {
  return has_avx2() ? look_up(table, in, count, out) : 0;
}

int shuffle_unpack(const std::uint8_t* samples, int channels, int count, PlanarRow& planar) {
  if (!has_avx2()) return 0;
  return channels == 3 ? unpack<3>(samples, count, planar) : unpack<4>(samples, count, planar);
}

int shuffle_pack(const PlanarRow& planar, int channels, int count, std::uint8_t* samples) {
  if (!has_avx2()) return 0;
  return channels == 3 ? pack<3>(planar, count, samples) : pack<4>(planar, count, samples);
}

}  // namespace warplight

#else

namespace warplight {

int shuffle_look_up(const std::uint8_t*, const std::uint8_t*, int, std::uint8_t*) { return 0; }
int shuffle_unpack(const std::uint8_t*, int, int, PlanarRow&) { return 0; }
int shuffle_pack(const PlanarRow&, int, int, std::uint8_t*) { return 0; }

}  // namespace warplight

#endif
