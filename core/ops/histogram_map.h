#pragma once

#include <vector>

#include "core/ops/threshold.h"
#include "core/ops/whole_image.h"

namespace warplight {

/// Counts gray levels in each of a grid of tiles, settles each count into a table of new levels,
/// and maps the pixels through the tables. Deep samples are interpolated, so they keep their depth.
struct HistogramMap : Gathering {
  enum class Rule : std::uint8_t { otsu, triangle, equalize, clahe };
  static constexpr int bins = 256;

  static void lower(Rule rule, int tiles, double clip, auto& stages, ThresholdType type = {}) {
    const Size size = stages.size();
    // OpenCV's rule: if either side does not divide, both are padded, even one that does.
    const int extra = size.width % tiles != 0 || size.height % tiles != 0 ? 1 : 0;
    const Size tile{size.width / tiles + extra, size.height / tiles + extra};
    const double cap =
        clip > 0 ? std::max(std::floor(clip * static_cast<double>(tile.area()) / bins), 1.) : 4e9;
    stages.add(HistogramMap{{},
                            rule,
                            stages.format(),
                            size,
                            tiles,
                            tile,
                            static_cast<std::uint32_t>(std::min(cap, 4e9)),
                            type});
  }

  [[nodiscard]] static double cost() { return 20; }
  /// Whether it finds one level, and thresholds by that.
  [[nodiscard]] constexpr bool finds_level() const { return rule <= Rule::triangle; }
  /// The tiles together. Past the image they hold its reflection.
  [[nodiscard]] constexpr Rect counted() const {
    return {0, 0, tile.width * tiles, tile.height * tiles};
  }
  /// As in OpenCV, Otsu's rule on 16-bit samples has a bin for each value.
  [[nodiscard]] constexpr bool counts_every_value() const {
    return rule == Rule::otsu && format.depth == Depth::u16;
  }
  [[nodiscard]] constexpr std::size_t entries() const {
    return counts_every_value() ? 65536 : std::size_t{bins} * tiles * tiles;
  }
  [[nodiscard]] Rect needs(Rect region) const {
    if (task != Task::count) return Gathering::needs(region);
    return Rect::between(std::min(region.x, 2 * size.width - 1 - region.right()),
                         std::min(region.y, 2 * size.height - 1 - region.bottom()), region.right(),
                         region.bottom());
  }

  [[nodiscard]] WL_HD float gray(Pixel pixel) const {
    return format.colour ? gray_of(pixel, format.depth) : pixel.r;
  }
  [[nodiscard]] WL_HD float level(Pixel pixel) const {
    return clamp_to(gray(pixel) * (255 / format.full()), 0, 255);
  }
  [[nodiscard]] WL_HD int bin(Pixel pixel) const {
    return static_cast<int>(counts_every_value() ? pixel.r : round_sample(level(pixel), 255));
  }

  /// Turns one tile's counts into its table. A threshold's holds only the level found.
  WL_HD void settle(std::uint32_t* counts, float* table) const {
    if (finds_level()) {
      table[0] =
          static_cast<float>(rule == Rule::otsu ? otsu_level(counts) : triangle_level(counts));
      return;
    }
    auto total = static_cast<std::uint32_t>(tile.area());
    if (rule == Rule::clahe) {
      clip_counts(counts);
    } else {
      int darkest = 0;
      while (counts[darkest] == 0) ++darkest;
      total -= counts[darkest];
      counts[darkest] = 0;
    }
    std::uint32_t below = 0;
    for (int i = 0; i < bins; ++i) {
      below += counts[i];
      // A flat image has nothing to spread, and stays as it is.
      table[i] =
          total == 0
              ? static_cast<float>(i)
              : round_sample(static_cast<float>(below) * (255 / static_cast<float>(total)), 255);
    }
  }

  [[nodiscard]] WL_HD Pixel map(Pixel pixel, int x, int y) const {
    if (finds_level()) {
      const float found = counts_every_value() ? tables[0] : tables[0] * (format.full() / 255);
      return pixel.with_gray(
          type.result(pixel.r, found, static_cast<float>(bin(pixel)) > tables[0]));
    }
    const float from = level(pixel);
    const int lower_bin = std::min(static_cast<int>(from), bins - 2);
    const auto mapped = [&](int column, int row) {
      const float* entry = tables + ((row - first_row) * tiles + column) * bins + lower_bin;
      return fmaf(from - static_cast<float>(lower_bin), entry[1] - entry[0], entry[0]);
    };
    const auto between_tiles = [this](int place, int length, auto value) {
      if (tiles == 1) return value(0);
      const float centre = static_cast<float>(place) * (1 / static_cast<float>(length)) - 0.5F;
      const int first = static_cast<int>(floorf(centre));
      const float share = centre - floorf(centre);
      return value(std::max(first, 0)) * (1 - share) +
             value(std::min(first + 1, tiles - 1)) * share;
    };
    const float to = between_tiles(y, tile.height, [&](int row) {
      return between_tiles(x, tile.width, [&](int column) { return mapped(column, row); });
    });
    const float target = quantize(to * (format.full() / 255), format.depth);
    if (!format.colour) return pixel.with_gray(target);
    const float shift = target - gray(pixel);
    return pixel.map([=](float value) { return value + shift; });
  }

  void count(const Rows& input, Rect region, std::uint64_t* counts,
             const OverStrips& over_strips) const {
    const BorderedRows source{input, border};
    count_pixels(region, {counts, entries()}, over_strips, [&](int x, int y, Counts& own) {
      ++own[(y / tile.height * tiles + x / tile.width) * bins + bin(source(x, y))];
    });
  }

  [[nodiscard]] std::vector<float> tables_from(const Counts& counts) const {
    std::vector<std::uint32_t> narrow(counts.begin(), counts.end());
    std::vector<float> all(std::size_t{bins} * tiles * tiles);
    for (std::size_t first = 0; first < all.size(); first += bins) {
      settle(&narrow[first], &all[first]);
    }
    return all;
  }

  [[nodiscard]] std::optional<float> define(const Rows& input, const Rows& output,
                                            const OverStrips& over_strips) const {
    HistogramMap settled = *this;
    std::vector<float> own_tables;
    if (task == Task::all) {
      Counts counts(entries());
      count(input, counted(), counts.data(), over_strips);
      own_tables = tables_from(counts);
      settled.tables = own_tables.data();
    }
    over_strips(output.window, [&](Rect strip) {
      for_each_pixel(strip, [&](int x, int y) {
        store_pixel(output, x, y, settled.map(load_pixel(input, x, y), x, y));
      });
    });
    if (!finds_level() || task != Task::all) return std::nullopt;
    return settled.tables[0];
  }

  /// The first level that maximises the variance between the samples up to it and those above.
  [[nodiscard]] WL_HD int otsu_level(const std::uint32_t* counts) const {
    const auto total = static_cast<double>(tile.area());
    const auto levels = static_cast<int>(entries());
    double total_sum = 0;
    for (int i = 0; i < levels; ++i) total_sum += static_cast<double>(i) * counts[i];
    double count = 0;
    double sum = 0;
    double best = 0;
    int found = 0;
    for (int i = 0; i < levels; ++i) {
      if (counts[i] == 0) continue;
      count += counts[i];
      sum += static_cast<double>(i) * counts[i];
      if (count == total) continue;
      const double apart = total_sum * count - sum * total;
      if (const double variance = apart * apart / (count * (total - count)); variance > best) {
        best = variance;
        found = i;
      }
    }
    return found;
  }

  /// The level that lies furthest below a line from the peak to the end of the longer tail.
  [[nodiscard]] static WL_HD int triangle_level(const std::uint32_t* counts) {
    int first = 0;
    int last = bins - 1;
    int peak = 0;
    while (counts[first] == 0) ++first;
    while (counts[last] == 0) --last;
    for (int i = 0; i < bins; ++i) peak = counts[i] > counts[peak] ? i : peak;
    first = std::max(first - 1, 0);
    last = std::min(last + 1, bins - 1);
    const int towards_peak = peak - first < last - peak ? -1 : 1;
    const int end = towards_peak < 0 ? last : first;
    const int length = (peak - end) * towards_peak;
    // OpenCV counts the levels from that end of the whole range.
    const int before = towards_peak < 0 ? bins - 1 - end : end;
    std::int64_t furthest = 0;
    int found = 0;
    for (int i = 1; i <= length; ++i) {
      const std::int64_t below = std::int64_t{counts[peak]} * (before + i) -
                                 std::int64_t{length} * counts[end + towards_peak * i];
      if (below > furthest) {
        furthest = below;
        found = i;
      }
    }
    return end + towards_peak * (found - 1);
  }

  WL_HD void clip_counts(std::uint32_t* counts) const {
    std::uint32_t excess = 0;
    for (int i = 0; i < bins; ++i) excess += counts[i] > cap ? counts[i] - cap : 0;
    for (int i = 0; i < bins; ++i) counts[i] = std::min(counts[i], cap) + excess / bins;
    const std::uint32_t left = excess % bins;
    for (std::uint32_t i = 0; i < left; ++i) ++counts[i * (bins / left)];
  }

  static constexpr Border border = Border::reflect101;
  Rule rule;
  Format format;
  Size size;
  int tiles;  ///< A side.
  Size tile;
  std::uint32_t cap;
  ThresholdType type;
  /// Once settled: the tables of the tiles from row `first_row` on.
  const float* tables = nullptr;
  int first_row = 0;
};

}  // namespace warplight
