#pragma once

#include "core/ops/measuring/extremes.h"
#include "core/ops/whole_image.h"

namespace warplight {

struct Normalize : Gathering {
  static Operation declare() {
    const auto end = [](std::string_view name, std::string_view help, std::string_view initial) {
      return Parameter{.name = name,
                       .help = help,
                       .initial = initial,
                       .range = {-1e6, 1e6},
                       .usual = {0, 255},
                       .unit = "levels"};
    };
    return {.name = "normalize",
            .group = Group::whole_image,
            .help = "Stretches the least and the greatest sample to two levels",
            .meaning =
                "OpenCV's normalize with NORM_MINMAX, over all finite colour samples together. A "
                "flat image becomes low, and ends in the wrong order are swapped.",
            .parameters = {end("low", "What the least sample becomes", "0"),
                           end("high", "What the greatest becomes", "255")},
            .sees = Sees::data,
            // OpenCV's loop may round its product before it adds.
            .cpu_tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    const float low = format.from_levels(step.number("low"));
    const float high = format.from_levels(step.number("high"));
    stages.add(Normalize{{}, std::min(low, high), std::max(low, high)});
  }

  static constexpr CountLayout layout{Extremes::counts, Extremes::counts};

  [[nodiscard]] static double cost() { return 4; }

  WL_HD void settle(const std::uint64_t* counts) {
    const Extremes found = Extremes::of(counts);
    const double spread = double{found.greatest} - found.least;
    const double exactly = spread > 0 ? (double{high} - low) * (1 / spread) : 0;
    scale = static_cast<float>(exactly);
    shift = spread > 0 ? static_cast<float>(low - found.least * exactly) : low;
  }
  [[nodiscard]] WL_HD Pixel map(Pixel pixel) const {
    return pixel.map([this](float value) { return fmaf(value, scale, shift); });
  }

  static void count(const Rows& input, Rect region, std::uint64_t* counts,
                    const OverStrips& over_strips) {
    merge_strips(region, layout, counts, over_strips, [&](Rect strip, Counts& own) {
      Extremes extremes;
      for_each_pixel(strip, [&](int x, int y) { extremes.add_colours(load_pixel(input, x, y)); });
      std::ranges::copy(extremes.as_counts(), own.begin());
    });
  }

  void define(const Rows& input, const Rows& output, const OverStrips& over_strips) const {
    Normalize settled = *this;
    if (task == Task::all) {
      Counts counts(layout.size);
      count(input, input.shape.bounds(), counts.data(), over_strips);
      settled.settle(counts.data());
    }
    over_strips(output.window, [&](Rect strip) {
      for_each_pixel(strip, [&](int x, int y) {
        store_pixel(output, x, y, settled.map(load_pixel(input, x, y)));
      });
    });
  }

  float low;
  float high;
  float scale = 0;  ///< Once settled.
  float shift = 0;
};

}  // namespace warplight
