#pragma once

#include "core/image/sample_order.h"
#include "core/ops/whole_image.h"

namespace warplight {

struct AutoLevels : Gathering {
  static Operation declare() {
    return {.name = "auto-levels",
            .group = Group::whole_image,
            .help = "Stretches the tones to fill the range",
            .meaning =
                "Maps the exact percentiles clip and 100 − clip of all finite colour samples to "
                "black and white, whatever their range. A flat image stays as it is.",
            .parameters = {{.name = "clip",
                            .help = "The share of samples given up at each end",
                            .initial = "0.1",
                            .range = {0, 49},
                            .usual = {0, 5},
                            .unit = "%"}},
            .sees = Sees::srgb,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    stages.add(AutoLevels{{}, step.number("clip") / 100, stages.format()});
  }

  static constexpr std::size_t entries = 512;  ///< The low end's 256 counts, then the high end's.

  /// Finds the two samples by their keys, a byte a round, from the top byte down.
  struct Search {
    std::array<std::uint32_t, 2> keys;
    std::array<std::uint64_t, 2> ranks;  ///< Among the samples that match a key so far.
    std::array<unsigned long long, entries> counts;
  };

  [[nodiscard]] static double cost() { return 20; }
  [[nodiscard]] constexpr int rounds() const { return sample_bytes(format.depth); }

  /// Calls `count(index)` for each of `Search::counts` that the pixel's samples add to.
  template <class Count>
  WL_HD void tally(Pixel pixel, const std::array<std::uint32_t, 2>& keys, int round,
                   Count count) const {
    const int shift = 8 * (rounds() - 1 - round);
    for (int channel = 0; channel < (format.colour ? 3 : 1); ++channel) {
      const float sample = pixel.channel(channel);
      if (!(fabsf(sample) <= std::numeric_limits<float>::max())) continue;
      const std::uint32_t key = key_of(sample, format.depth) >> shift;
      if (key >> 8 == keys[0]) count(key & 255);
      if (key >> 8 == keys[1] && keys[0] != keys[1]) count(256 + (key & 255));
    }
  }

  /// Takes a round's counts into the keys, and clears them.
  WL_HD void narrow(Search& search, int round) const {
    if (round == 0) {
      std::uint64_t total = 0;
      for (int i = 0; i < 256; ++i) total += search.counts[i];
      const std::uint64_t last = total == 0 ? 0 : total - 1;
      search.ranks[0] = static_cast<std::uint64_t>(clip * static_cast<double>(last));
      search.ranks[1] = last - search.ranks[0];
    }
    const bool together = search.keys[0] == search.keys[1];
    for (int end = 0; end < 2; ++end) {
      const unsigned long long* counts = search.counts.data() + (together ? 0 : 256 * end);
      std::uint32_t digit = 0;
      for (; digit < 255 && search.ranks[end] >= counts[digit]; ++digit)
        search.ranks[end] -= counts[digit];
      search.keys[end] = search.keys[end] << 8 | digit;
    }
    for (unsigned long long& count : search.counts) count = 0;
  }

  [[nodiscard]] WL_HD Pixel stretch(Pixel pixel, const std::array<std::uint32_t, 2>& keys) const {
    const float low = sample_of_key(keys[0], format.depth);
    const float high = sample_of_key(keys[1], format.depth);
    if (!(high > low)) return pixel;
    return pixel.map([&](float value) { return (value - low) / (high - low) * format.full(); });
  }

  void count(const Rows& input, Rect region, std::uint64_t* counts,
             const OverStrips& over_strips) const {
    count_pixels(region, {counts, entries}, over_strips, [&](int x, int y, Counts& own) {
      tally(load_pixel(input, x, y), keys_found, rounds_done,
            [&](std::uint32_t index) { ++own[index]; });
    });
  }

  /// Finds the keys. `count_all()` counts the whole image with this filter, as it then stands.
  void search(const std::function<Counts()>& count_all) {
    for (Search state{}; rounds_done < rounds(); ++rounds_done) {
      std::ranges::copy(count_all(), state.counts.begin());
      narrow(state, rounds_done);
      keys_found = state.keys;
    }
  }

  [[nodiscard]] std::optional<float> define(const Rows& input, const Rows& output,
                                            const OverStrips& over_strips) const {
    AutoLevels settled = *this;
    settled.search([&] {
      Counts counts(entries);
      settled.count(input, input.shape.bounds(), counts.data(), over_strips);
      return counts;
    });
    over_strips(output.window, [&](Rect strip) {
      for_each_pixel(strip, [&](int x, int y) {
        store_pixel(output, x, y, stretch(load_pixel(input, x, y), settled.keys_found));
      });
    });
    return std::nullopt;
  }

  double clip;
  Format format;
  int rounds_done = 0;
  std::array<std::uint32_t, 2> keys_found = {};
};

}  // namespace warplight
