#include "cpu/alpha.h"

#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <atomic>
#include <bit>
#include <limits>

#include "cpu/vectorised.h"

namespace warplight {
namespace {

/// Both loops take the samples of a row as one flat array of bits, under a mask that is set at each
/// alpha. That vectorises without a shuffle.
template <class Sample>
using Bits = std::conditional_t<std::is_integral_v<Sample>, Sample, std::uint32_t>;

constexpr std::size_t block_samples = 64;

template <class Sample>
constexpr auto alpha_mask = [] {
  std::array<Bits<Sample>, block_samples> mask{};
  for (std::size_t i = 3; i < block_samples; i += 4)
    mask[i] = std::numeric_limits<Bits<Sample>>::max();
  return mask;
}();

template <class Sample>
WL_VECTORISED bool all_opaque(const Sample* samples, std::size_t count) {
  constexpr auto full = static_cast<Sample>(full_scale(depth_of<Sample>));
  std::array<Bits<Sample>, block_samples> differences{};
  std::size_t first = 0;
  for (; first + block_samples <= count; first += block_samples) {
    for (std::size_t i = 0; i < block_samples; ++i) {
      differences[i] |=
          std::bit_cast<Bits<Sample>>(samples[first + i]) ^ std::bit_cast<Bits<Sample>>(full);
    }
  }
  bool opaque = true;
  for (std::size_t i = 3; i < block_samples; i += 4) opaque &= differences[i] == 0;
  for (std::size_t i = first + 3; i < count; i += 4) opaque &= samples[i] == full;
  return opaque;
}

template <class Sample>
WL_VECTORISED void copy_alpha(const Sample* __restrict from, Sample* __restrict to,
                              std::size_t count) {
  std::size_t first = 0;
  for (; first + block_samples <= count; first += block_samples) {
    for (std::size_t i = 0; i < block_samples; ++i) {
      const auto mask = alpha_mask<Sample>[i];
      to[first + i] = std::bit_cast<Sample>(
          static_cast<Bits<Sample>>((std::bit_cast<Bits<Sample>>(from[first + i]) & mask) |
                                    (std::bit_cast<Bits<Sample>>(to[first + i]) & ~mask)));
    }
  }
  for (std::size_t i = first + 3; i < count; i += 4) to[i] = from[i];
}

}  // namespace

bool is_opaque(const Rows& rows) {
  if (!rows.shape.format.alpha) return true;
  const Rect window = rows.window;
  return with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    for (int y = window.y; y < window.bottom(); ++y) {
      if (!all_opaque(rows.at<const Sample>(window.x, y), 4 * window.width)) return false;
    }
    return true;
  });
}

bool is_opaque_in_parallel(const Rows& rows) {
  if (!rows.shape.format.alpha) return true;
  const Rect window = rows.window;
  std::atomic<bool> opaque = true;
  tbb::parallel_for(window.y, window.bottom(), [&](int y) {
    if (opaque && !is_opaque(rows.part({window.x, y, window.width, 1}))) opaque = false;
  });
  return opaque;
}

void restore_alpha(const Rows& input, const Rows& output) {
  if (!output.shape.format.alpha) return;
  const Rect window = output.window;
  with_sample_type(output.shape.format.depth, [&]<class Sample>() {
    for (int y = window.y; y < window.bottom(); ++y) {
      copy_alpha(input.at<const Sample>(window.x, y), output.at<Sample>(window.x, y),
                 4 * window.width);
    }
  });
}

}  // namespace warplight
