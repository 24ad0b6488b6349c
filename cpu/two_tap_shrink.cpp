#include "cpu/two_tap_shrink.h"

#include "cpu/parallel.h"
#include "cpu/vectorised.h"

namespace warplight {
namespace {

/// Each result's two taps along one axis, within the image.
struct TapPairs {
  TapPairs(const ResizeAxis& axis, int first, int count, int origin) {
    for (int i = first; i < first + count; ++i) {
      const Taps taps = axis.taps(i);
      for (int tap = 0; tap < 2; ++tap) {
        places.at(tap).push_back(std::clamp(taps.first + tap, 0, axis.length - 1) - origin);
        weights.at(tap).push_back(taps.weights.at(tap));
      }
    }
  }

  std::array<std::vector<int>, 2> places;
  std::array<std::vector<float>, 2> weights;
};

/// The definition's sums, over `tap(row, column)`.
template <class Tap>
Pixel sum_of(float left, float right, std::array<float, 2> down, Tap tap) {
  const auto row = [&](int j) {
    return add_weighted(add_weighted({}, left, tap(j, 0)), right, tap(j, 1));
  };
  return add_weighted(add_weighted({}, down[0], row(0)), down[1], row(1));
}

using RowPair = std::array<const std::byte*, 2>;

/// It gathers whole pixels first, so that the arithmetic vectorises.
WL_VECTORISED void shrink_rgba(const TapPairs& across, RowPair rows, std::array<float, 2> down,
                               float scale, std::byte* out) {
  constexpr std::size_t piece = 256;
  std::array<std::array<std::uint32_t, piece>, 4> taps;
  for (std::size_t first = 0; first < across.places[0].size(); first += piece) {
    const std::size_t count = std::min(piece, across.places[0].size() - first);
    const std::array<const int*, 2> places = {&across.places[0][first], &across.places[1][first]};
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t tap = 0; tap < 4; ++tap)
        taps[tap][i] = reinterpret_cast<const std::uint32_t*>(rows[tap / 2])[places[tap % 2][i]];
    }
    const float* __restrict left = &across.weights[0][first];
    const float* __restrict right = &across.weights[1][first];
    auto* __restrict results = reinterpret_cast<std::uint32_t*>(out) + first;
    for (std::size_t i = 0; i < count; ++i) {
      const Pixel sum = sum_of(left[i], right[i], down, [&](int row, int column) {
        const auto sample = [&](int c) {
          return static_cast<float>(static_cast<int>(taps[2 * row + column][i] >> 8 * c & 0xFF));
        };
        return premultiplied({sample(0), sample(1), sample(2), sample(3)});
      });
      // No mean lies out of range, and no alpha here is tiny, so nothing needs a branch.
      const float per_alpha = 1 / std::max(sum.a, 1e-20F);
      const auto byte = [](float value) {
        return std::bit_cast<std::uint32_t>(value + rounding_bias) & 0xFF;
      };
      results[i] = byte(sum.r * per_alpha) | byte(sum.g * per_alpha) << 8 |
                   byte(sum.b * per_alpha) << 16 | byte(sum.a * scale) << 24;
    }
  }
}

/// An exact halving of opaque RGBA, with two samples to a word. It returns false, and its result is
/// wrong, if a pixel is not opaque.
WL_VECTORISED bool halve_opaque(const std::uint32_t* __restrict upper,
                                const std::uint32_t* __restrict lower, std::size_t count,
                                std::uint32_t* __restrict out) {
  constexpr std::uint32_t even_bytes = 0x00FF00FF;
  std::uint32_t all = ~0U;
  for (std::size_t i = 0; i < count; ++i) {
    const std::array<std::uint32_t, 4> taps = {upper[2 * i], upper[2 * i + 1], lower[2 * i],
                                               lower[2 * i + 1]};
    const auto mean = [&](int shift) {
      constexpr std::uint32_t ones = 0x00010001;
      std::uint32_t sum = 0;
      for (const std::uint32_t tap : taps) sum += tap >> shift & even_bytes;
      // Half to even.
      return ((sum + ones + (sum >> 2 & ones)) >> 2 & even_bytes) << shift;
    };
    out[i] = mean(0) | mean(8);
    all &= taps[0] & taps[1] & taps[2] & taps[3];
  }
  return all >> 24 == 0xFF;
}

WL_VECTORISED void shrink_rgb_floats(const TapPairs& across, RowPair rows,
                                     std::array<float, 2> down, float scale, std::byte* out) {
  auto* results = reinterpret_cast<float*>(out);
  for (std::size_t i = 0; i < across.places[0].size(); ++i) {
    const Pixel sum =
        sum_of(across.weights[0][i], across.weights[1][i], down, [&](int row, int column) {
          return load_samples(reinterpret_cast<const float*>(rows[row]) +
                                  std::ptrdiff_t{3} * across.places[column][i],
                              3);
        });
    store_samples(results + 3 * i, 3, add_weighted({}, scale, sum));
  }
}

bool halves(const ResizeAxis& axis) {
  return axis.from == 2 * axis.to && axis.length % 2 == 0 && !axis.two_taps &&
         (axis.filter == ResizeFilter::area || axis.filter == ResizeFilter::linear);
}

bool suits(const ResizeAxis& axis) {
  return halves(axis) || (axis.filter == ResizeFilter::linear && axis.from > axis.to);
}

}  // namespace

bool run_two_tap_shrink(const Resize& filter, const PassJob& job) {
  const Rows& input = job.input;
  const Depth depth = input.shape.format.depth;
  const bool is_rgba = filter.by_alpha && depth == Depth::u8;
  const bool is_rgb_floats = depth == Depth::f32 && input.channels == 3;
  if (filter.to_the_bit || !suits(filter.across) || !suits(filter.down) ||
      (!is_rgba && !is_rgb_floats))
    return false;
  const Rect region = job.output.region();
  const TapPairs whole(filter.across, region.x, region.width, input.window.x);
  const bool halves_rgba = is_rgba && halves(filter.across) && halves(filter.down);
  for_each_band(
      strips_of(region, std::max(region.height / 16, 1)), job.stop,
      [&](std::size_t /*index*/, Rect strip) {
        const TapPairs down(filter.down, strip.y, strip.height, 0);
        for (int j = 0; j < strip.height; ++j) {
          const auto row = [&](int tap, int x) { return input.at(x, down.places.at(tap)[j]); };
          const auto words = [](std::byte* bytes) {
            return reinterpret_cast<std::uint32_t*>(bytes);
          };
          std::byte* out = job.output.rows.at(strip.x, strip.y + j);
          if (halves_rgba && halve_opaque(words(row(0, 2 * strip.x)), words(row(1, 2 * strip.x)),
                                          strip.width, words(out)))
            continue;
          (is_rgba ? shrink_rgba : shrink_rgb_floats)(
              whole, {row(0, input.window.x), row(1, input.window.x)},
              {down.weights[0][j], down.weights[1][j]}, filter.scale, out);
        }
      });
  return true;
}

}  // namespace warplight
