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
                "mean is rounded first, and the offset is rounded up, or down with invert.",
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
                           {.name = "invert",
                            .help = "Swaps black and white, as THRESH_BINARY_INV does",
                            .kind = ParameterKind::toggle,
                            .initial = "false"},
                           border_parameter("replicate")},
            .sees = Sees::data,
            .tolerance = Tolerance{.stray_share = 0.002}};
  }
  static void lower(const Step& step, auto& stages) {
    stages.need_gray();
    const Format format = stages.format();
    const float offset = format.from_levels(step.number("offset"));
    const bool inverts = step.toggle("invert");
    const float whole = inverts ? std::floor(offset) : std::ceil(offset);
    const MeanUse use{MeanUse::Kind::threshold, format.depth,
                      format.depth == Depth::f32 ? offset : whole, inverts ? format.full() : 0};
    const int size = step.integer("size");
    const auto border = step.choice<Border>("border");
    if (step.choice<Method>("method") == Method::mean)
      return stages.add(Box{{size, size}, border, false, use});
    Smoothing::add({size, 0}, {size, 0}, border, false, use, stages);
  }
};

}  // namespace warplight
