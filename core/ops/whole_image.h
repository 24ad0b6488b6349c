#pragma once

#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <span>

#include "core/ops/definition.h"
#include "core/plan/counts.h"

namespace warplight {

/// Runs `work` on strips that together cover a region: one after another on `reference`, and at the
/// same time on `cpu`.
using OverStrips = std::function<void(Rect region, const std::function<void(Rect)>& work)>;

/// A filter that must see all of the image before it can give any pixel. Its definition is
/// `define(input, output, over_strips)`, which returns the level or the table that it found, if it
/// looks for one.
struct WholeImage {
  [[nodiscard]] static Rect needs(Rect /*region*/) {
    return {0, 0, std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
  }
};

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

/// Calls `count(strip, own)` for each strip, and merges its `own` counts into the `total`.
template <class Count>
void merge_strips(Rect region, CountLayout layout, std::uint64_t* total,
                  const OverStrips& over_strips, Count count) {
  std::mutex merging;
  over_strips(region, [&](Rect strip) {
    Counts own(layout.size);
    count(strip, own);
    const std::scoped_lock lock(merging);
    layout.merge(own, total);
  });
}

/// The same with `count(x, y, own)` for each pixel, where all counts add up.
template <class Count>
void count_pixels(Rect region, std::span<std::uint64_t> total, const OverStrips& over_strips,
                  Count count) {
  merge_strips(region, {total.size()}, total.data(), over_strips, [&](Rect strip, Counts& own) {
    for_each_pixel(strip, [&](int x, int y) { count(x, y, own); });
  });
}

}  // namespace warplight
