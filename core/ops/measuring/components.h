#pragma once

#include "core/ops/whole_image.h"
#include "core/plan/measurement.h"

namespace warplight {

/// The pixels of one blob, or of a part of it. All zeros is none, and no field ever shrinks, so a
/// GPU can gather it with sums and maxima.
struct Blob {
  /// From column `first` up to but not including `end`.
  static WL_HD Blob of_run(int first, int end, int y) {
    const auto length = static_cast<std::uint32_t>(end - first);
    return {std::uint64_t{length} * static_cast<std::uint32_t>(first + end - 1) / 2,
            std::uint64_t{length} * static_cast<std::uint32_t>(y),
            length,
            {~static_cast<std::uint32_t>(first), ~static_cast<std::uint32_t>(y),
             static_cast<std::uint32_t>(end), static_cast<std::uint32_t>(y + 1)}};
  }
  WL_HD void add(const Blob& part) {
    sum_x += part.sum_x;
    sum_y += part.sum_y;
    area += part.area;
    for (int i = 0; i < 4; ++i) edges[i] = std::max(edges[i], part.edges[i]);
  }

  std::uint64_t sum_x;
  std::uint64_t sum_y;
  std::uint32_t area;
  /// The complements of its left and top, and then its right and bottom.
  std::array<std::uint32_t, 4> edges;
};

/// Its input is binary.
struct Components : WholeImage {
  static Operation declare();
  static void lower(const Step& step, Lowering& stages);

  static constexpr bool measures = true;

  [[nodiscard]] static double cost() { return 8; }
  [[nodiscard]] constexpr bool keeps(std::uint32_t area) const {
    return area >= least_area && area <= most_area;
  }
  /// Of blobs in the order of their first pixels.
  [[nodiscard]] Measurement table_of(std::span<const Blob> blobs) const;
  /// What each of them is painted with.
  [[nodiscard]] std::vector<float> shades_of(std::span<const Blob> blobs) const;
  [[nodiscard]] Measurement define(const Rows& input, const Rows& output,
                                   const OverStrips& over_strips) const;

  bool joins_corners;
  bool paints_labels;
  std::uint32_t least_area;
  std::uint32_t most_area;
  float white;
};

}  // namespace warplight
