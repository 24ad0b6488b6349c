#pragma once

#include "core/ops/histogram_map.h"

// The operations that go by a histogram of gray.
namespace warplight {

struct Otsu {
  static Operation declare() {
    return {.name = "otsu",
            .group = Group::whole_image,
            .help = "Makes black and white at the level that best parts them",
            .meaning =
                "Of gray, as OpenCV's: white above the first value that maximises the variance "
                "between the two classes. Float is counted in 256 levels.",
            .parameters = ThresholdType::after({}),
            .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    stages.need_gray();
    HistogramMap::lower(HistogramMap::Rule::otsu, 1, 0, stages,
                        ThresholdType::of(step, stages.format()));
  }
};

struct Triangle {
  static Operation declare() {
    return {.name = "triangle",
            .group = Group::whole_image,
            .help = "Makes black and white at the foot of the histogram's peak",
            .meaning =
                "Of gray, as OpenCV's THRESH_TRIANGLE, which suits a few small things on an even "
                "ground. Every depth is counted in 256 levels.",
            .parameters = ThresholdType::after({}),
            .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    stages.need_gray();
    HistogramMap::lower(HistogramMap::Rule::triangle, 1, 0, stages,
                        ThresholdType::of(step, stages.format()));
  }
};

struct Equalize {
  static Operation declare() {
    return {.name = "equalize",
            .group = Group::whole_image,
            .help = "Spreads the tones evenly",
            .meaning =
                "OpenCV's equalizeHist over 256 bins. On colour it acts on the luma, and adds the "
                "change to each channel.",
            .tolerance = rounded};
  }
  static void lower(const Step& /*step*/, auto& stages) {
    HistogramMap::lower(HistogramMap::Rule::equalize, 1, 0, stages);
  }
};

struct Clahe {
  static Operation declare() {
    return {.name = "clahe",
            .group = Group::whole_image,
            .help = "Raises contrast locally, up to a limit",
            .meaning =
                "OpenCV's CLAHE over 256 bins. On colour it acts on the luma, and adds the change "
                "to each channel.",
            .parameters = {{.name = "clip",
                            .help = "The limit on contrast; 0 is none",
                            .initial = "2",
                            .range = {0, 256},
                            .usual = {0.5, 8}},
                           {.name = "tiles",
                            .help = "How many tiles lie along each side",
                            .kind = ParameterKind::integer,
                            .initial = "8",
                            .range = {1, 64},
                            .usual = {1, 16}}},
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    HistogramMap::lower(HistogramMap::Rule::clahe, step.integer("tiles"), step.number("clip"),
                        stages);
  }
};

}  // namespace warplight
