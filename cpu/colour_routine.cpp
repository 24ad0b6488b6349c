#include "cpu/routines.h"

#ifdef __x86_64__

#include "cpu/avx2.h"

// A mix of RGB's colours is so little work that sorting them into planes in memory would take
// several times as long. Here eight pixels stay in registers from their load to their store.
namespace warplight {
namespace {

struct Colours {
  __m256 r, g, b;
};

/// A load or a store reaches this many pixels further than it needs.
constexpr int overreach = 2;
/// It moves 12 bytes in each half of a register.
constexpr int group_bytes = 12;

/// Each half of a register holds four pixels, which lie in `sizeof(Sample)` groups. This picks a
/// channel from one of those, as 32-bit numbers.
template <class Sample>
constexpr Picks widening(int group, int channel) {
  constexpr int size = sizeof(Sample);
  Picks picks{};
  for (int i = 0; i < half_bytes; ++i) {
    const int byte = (i / 4 * 3 + channel) * size + i % 4 - group * group_bytes;
    picks[i] =
        static_cast<std::int8_t>(i % 4 < size && byte >= 0 && byte < group_bytes ? byte : -1);
  }
  return picks;
}

/// The way back.
template <class Sample>
constexpr Picks narrowing(int group, int channel) {
  const Picks forth = widening<Sample>(group, channel);
  Picks picks{};
  picks.fill(-1);
  for (int i = 0; i < half_bytes; ++i) {
    if (forth[i] >= 0) picks[forth[i]] = static_cast<std::int8_t>(i);
  }
  return picks;
}

template <auto Way, int Group, int Channel>
WL_AVX2 __m256i picked(__m256i bytes) {
  static constexpr Picks picks = Way(Group, Channel);
  return _mm256_shuffle_epi8(bytes, in_both_halves(&picks));
}

template <class Sample, int... Groups>
WL_AVX2 Colours load(const Sample* samples, std::integer_sequence<int, Groups...> /*groups*/) {
  const auto* bytes = reinterpret_cast<const std::byte*>(samples);
  constexpr int half = group_bytes * sizeof(Sample);
  __m256i r = _mm256_setzero_si256();
  __m256i g = r;
  __m256i b = r;
  __m256i group;
  ((group = _mm256_set_m128i(load_half(bytes + half + Groups * group_bytes),
                             load_half(bytes + Groups * group_bytes)),
    r |= picked<widening<Sample>, Groups, 0>(group),
    g |= picked<widening<Sample>, Groups, 1>(group),
    b |= picked<widening<Sample>, Groups, 2>(group)),
   ...);
  if constexpr (std::is_integral_v<Sample>)
    return {_mm256_cvtepi32_ps(r), _mm256_cvtepi32_ps(g), _mm256_cvtepi32_ps(b)};
  return {_mm256_castsi256_ps(r), _mm256_castsi256_ps(g), _mm256_castsi256_ps(b)};
}

/// Clamps and rounds. NaN becomes 0.
template <class Sample>
WL_AVX2 __m256i stored(__m256 values) {
  if constexpr (!std::is_integral_v<Sample>) return _mm256_castps_si256(values);
  const __m256 full = _mm256_set1_ps(full_scale(depth_of<Sample>));
  return _mm256_cvtps_epi32(_mm256_min_ps(_mm256_max_ps(values, _mm256_setzero_ps()), full));
}

template <class Sample, int Group>
WL_AVX2 __m256i group_of(const Colours& colours) {
  return picked<narrowing<Sample>, Group, 0>(stored<Sample>(colours.r)) |
         picked<narrowing<Sample>, Group, 1>(stored<Sample>(colours.g)) |
         picked<narrowing<Sample>, Group, 2>(stored<Sample>(colours.b));
}

/// From left to right, since each store runs on into the next one's bytes.
template <class Sample, int... Groups>
WL_AVX2 void store(const Colours& colours, Sample* samples,
                   std::integer_sequence<int, Groups...> /*groups*/) {
  auto* bytes = reinterpret_cast<std::byte*>(samples);
  constexpr int half = group_bytes * sizeof(Sample);
  (_mm_storeu_si128(reinterpret_cast<__m128i*>(bytes + Groups * group_bytes),
                    _mm256_castsi256_si128(group_of<Sample, Groups>(colours))),
   ...);
  (_mm_storeu_si128(reinterpret_cast<__m128i*>(bytes + half + Groups * group_bytes),
                    _mm256_extracti128_si256((group_of<Sample, Groups>(colours)), 1)),
   ...);
}

// The definitions again, operation for operation, so that they give the planar row's bits.

WL_AVX2 __m256 add_weighted(__m256 sum, float weight, __m256 values) {
  return _mm256_fmadd_ps(_mm256_set1_ps(weight), values, sum);
}

WL_AVX2 __m256 mixed(const Pixel& row, const Colours& in) {
  return add_weighted(add_weighted(add_weighted(_mm256_set1_ps(row.a), row.r, in.r), row.g, in.g),
                      row.b, in.b);
}

WL_AVX2 Colours applied(const ColorMatrix& matrix, const Colours& in) {
  return {mixed(matrix.red, in), mixed(matrix.green, in), mixed(matrix.blue, in)};
}

WL_AVX2 Colours applied(const Saturation& saturation, const Colours& in) {
  const __m256 y =
      add_weighted(add_weighted(in.r * luma({.r = 1}), luma({.g = 1}), in.g), luma({.b = 1}), in.b);
  const float amount = saturation.amount;
  return {add_weighted(y, amount, in.r - y), add_weighted(y, amount, in.g - y),
          add_weighted(y, amount, in.b - y)};
}

WL_AVX2 __m256 divided(__m256 values, float divisor) {
  const __m256 product = values * (1 / divisor);
  return add_weighted(product, 1 / divisor, add_weighted(values, -divisor, product));
}

/// Returns how many pixels it did.
template <class Sample, bool InFloats, class Op>
[[gnu::flatten]] WL_AVX2 int mix(const Op op, const Sample* in, int count, Sample* out) {
  constexpr std::make_integer_sequence<int, sizeof(Sample)> groups;
  constexpr float full = full_scale(depth_of<Sample>);
  int done = 0;
  for (; done + register_pixels + overreach <= count; done += register_pixels) {
    Colours colours = load(in + 3 * done, groups);
    if (InFloats)
      colours = {divided(colours.r, full), divided(colours.g, full), divided(colours.b, full)};
    colours = applied(op, colours);
    if (InFloats) colours = {colours.r * full, colours.g * full, colours.b * full};
    store(colours, out + 3 * done, groups);
  }
  return done;
}

template <class Sample, class Op>
Routine routine_for(const Op& op, const std::vector<Instruction>& instructions) {
  const auto loop = instructions.size() > 1 ? mix<Sample, true, Op> : mix<Sample, false, Op>;
  return [=, any = planar_routine(instructions)](const Rows& from, const Rows& to,
                                                 const Places& places) {
    const Rect piece = to.window;
    const int done = loop(op, from.at<const Sample>(piece.x, piece.y), piece.width,
                          to.at<Sample>(piece.x, piece.y));
    any(from, to.part({piece.x + done, piece.y, piece.width - done, 1}), places);
  };
}

}  // namespace

Routine colour_routine(const std::vector<Instruction>& instructions, Format input) {
  const auto changes_depth = [&](std::size_t i, Depth to) {
    return std::holds_alternative<ChangeDepth>(instructions[i].op) &&
           instructions[i].output.depth == to;
  };
  const bool in_floats = instructions.size() == 3 && input.depth != Depth::f32 &&
                         changes_depth(0, Depth::f32) && changes_depth(2, input.depth);
  if (!has_avx2() || input.channels() != 3 || (instructions.size() != 1 && !in_floats)) return {};
  const PixelOp& op = instructions[instructions.size() / 2].op;
  return with_sample_type(input.depth, [&]<class Sample>() -> Routine {
    if (const auto* matrix = std::get_if<ColorMatrix>(&op))
      return routine_for<Sample>(*matrix, instructions);
    if (const auto* saturation = std::get_if<Saturation>(&op))
      return routine_for<Sample>(*saturation, instructions);
    return {};
  });
}

}  // namespace warplight

#else

namespace warplight {

Routine colour_routine(const std::vector<Instruction>&, Format) { return {}; }

}  // namespace warplight

#endif
