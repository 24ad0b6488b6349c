#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace warplight {

/// What a pass gathers from a part of an image. They are whole numbers, so the order in which parts
/// are merged changes nothing.
using Counts = std::vector<std::uint64_t>;

struct CountLayout {
  /// Takes a part's counts into the total.
  void merge(std::span<const std::uint64_t> part, std::uint64_t* total) const {
    for (std::size_t i = 0; i < size; ++i)
      total[i] = i < size - maxima ? total[i] + part[i] : std::max(total[i], part[i]);
  }

  std::size_t size = 0;
  std::size_t maxima = 0;  ///< So many at the end keep the larger, where the others add up.
};

}  // namespace warplight
