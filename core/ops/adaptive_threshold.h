#pragma once

#include "core/ops/box.h"
#include "core/ops/smoothing.h"

namespace warplight {

struct AdaptiveThreshold {
  enum class Method { mean, gaussian };

  static Operation declare() {
    return {.name = "adaptive-threshold",
            .group = Group::neighbourhood,
            .help = "Makes black and white under uneven light",
            .meaning =
                "Of gray, as OpenCV's: white where v > mean − offset. On integer samples the local "
                "mean is rounded first, and the offset is rounded up.",
            .parameters = {{.name = "size",
                            .help = "The side of the neighbourhood",
                            .kind = ParameterKind::odd_integer,
                            .initial = "11",
                            .range = {3, 1001},
                            .usual = {3, 101},
                            .unit = in_pixels},
                           {.name = "offset",
                            .help = "How far below the mean is still white",
                            .initial = "2",
                            .range = {-255, 255},
                            .usual = {-10, 40},
                            .unit = "levels"},
                           {.name = "method",
                            .help = "How the neighbours are weighted",
                            .kind = ParameterKind::choice,
                            .initial = "mean",
                            .choices = {"mean", "gaussian"}},
                           border_parameter("replicate")},
            .sees = Sees::data,
            .tolerance = Tolerance{.stray_share = 0.002}};
  }
  static void lower(const Step& step, auto& stages) {
    stages.need_gray();
    const Format format = stages.format();
    const float offset = format.from_levels(step.number("offset"));
    const MeanUse use{MeanUse::Kind::threshold, format.depth,
                      format.depth == Depth::f32 ? offset : std::ceil(offset)};
    const int size = step.integer("size");
    const auto border = step.choice<Border>("border");
    if (step.choice<Method>("method") == Method::mean)
      return stages.add(Box{size, border, false, use});
    const Constants weights = constants_of(taps(size));
    stages.add(Smoothing{weights->data(), size, 0, border, false, use}, Given{weights});
  }

  /// OpenCV's Gaussian for a size alone: a table up to 9 taps, and a formula for sigma beyond.
  static std::vector<float> taps(int size) {
    const std::array<std::vector<float>, 4> tables = {{{64, 128, 64},
                                                       {16, 64, 96, 64, 16},
                                                       {8, 28, 56, 72, 56, 28, 8},
                                                       {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    if (size > 9) return Smoothing::gaussian(0.3 * ((size - 1) * 0.5 - 1) + 0.8, size);
    std::vector<float> table = tables.at(size / 2 - 1);
    for (float& tap : table) tap /= 256;
    return table;
  }
};

}  // namespace warplight
