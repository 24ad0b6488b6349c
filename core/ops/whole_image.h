#pragma once

#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <span>

#include "core/ops/definition.h"

namespace warplight {

/// Runs `work` on strips that together cover a region: one after another on `reference`, and at the
/// same time on `cpu`.
using OverStrips = std::function<void(Rect region, const std::function<void(Rect)>& work)>;

/// A filter that must see all of the image before it can give any pixel. Its definition is
/// `define(input, output, over_strips)`, which returns the level that it found, if it looks for
/// one.
struct WholeImage {
  [[nodiscard]] static Rect needs(Rect /*region*/) {
    return {0, 0, std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
  }
};

using Counts = std::vector<std::uint64_t>;

/// What a pass of a gathering filter does: all of its work, or a half that can be done in parts.
enum class Task : std::uint8_t { all, count, map };

/// A whole-image filter that counts, settles the counts, and maps each pixel by the result. Besides
/// `define` it has `count(input, region, counts, over_strips)`, which adds to `counts`.
struct Gathering : WholeImage {
  [[nodiscard]] Rect needs(Rect region) const {
    return task == Task::all ? WholeImage::needs(region) : region;
  }

  Task task = Task::all;
};

/// Calls `count(x, y, own)` for each pixel, and adds each strip's `own` counts to the `total`.
template <class Count>
void count_pixels(Rect region, std::span<std::uint64_t> total, const OverStrips& over_strips,
                  Count count) {
  std::mutex adding;
  over_strips(region, [&](Rect strip) {
    Counts own(total.size());
    for_each_pixel(strip, [&](int x, int y) { count(x, y, own); });
    const std::scoped_lock lock(adding);
    std::ranges::transform(total, own, total.begin(), std::plus{});
  });
}

}  // namespace warplight
