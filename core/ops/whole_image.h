#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "core/definition.h"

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

}  // namespace warplight
