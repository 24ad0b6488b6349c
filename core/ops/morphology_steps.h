#pragma once

#include "core/ops/arithmetic.h"
#include "core/ops/morphology.h"
#include "core/ops/window_size.h"

// The operations that are made of dilations and erosions, as in OpenCV's morphologyEx.
namespace warplight {

struct MorphologyStep {
  static Operation declare(std::string_view name, std::string_view help, std::string_view meaning,
                           Sees sees = Sees::samples) {
    Parameter border = border_parameter("ignore");
    border.choices.emplace_back("ignore");
    return {.name = name,
            .group = Group::neighbourhood,
            .help = help,
            .meaning = meaning,
            .parameters = window_parameters(
                {.name = "size",
                 .help = "The element's width and height",
                 .kind = ParameterKind::integer,
                 .initial = "3",
                 .range = {1, 255},
                 .usual = {1, 31},
                 .unit = in_pixels},
                {{.name = "shape",
                  .help = "The element, as OpenCV's getStructuringElement draws it",
                  .kind = ParameterKind::choice,
                  .initial = "ellipse",
                  .choices = {"ellipse", "rect", "cross"}},
                 {.name = "element",
                  .help = "One of your own in place of size and shape, with 0 where it has a hole",
                  .kind = ParameterKind::grid,
                  .range = {0, 255},
                  .usual = {0, 1},
                  .columns = {1, 63},
                  .rows = {1, 63},
                  .excludes = {"width", "height"}},
                 {.name = "iterations",
                  .help = "How many times to repeat",
                  .kind = ParameterKind::integer,
                  .initial = "1",
                  .range = {1, 100},
                  .usual = {1, 4}},
                 border}),
            .sees = sees};
  }

  static void spread(const Step& step, bool largest, auto& stages) {
    const bool ignores = step.text("border") == "ignore";
    Morphology filter{window_of(step), step.choice<Morphology::Element>("shape"), largest,
                      ignores ? Border::replicate : step.choice<Border>("border")};
    // OpenCV's ellipse of one row is a single pixel.
    if (filter.element == Morphology::Element::ellipse && filter.size.height == 1)
      filter.size.width = 1;
    Constants cells;
    if (step.has("element")) {
      const Grid& grid = step.grid("element");
      const auto holes = std::ranges::count(grid.cells, 0.);
      if (holes == std::ssize(grid.cells))
        throw Error("the element is all 0; give it at least one 1");
      std::vector<float> marks(grid.cells.size());
      std::ranges::transform(grid.cells, marks.begin(),
                             [](double cell) { return cell != 0 ? 1 : 0; });
      cells = constants_of(std::move(marks));
      filter.size = {grid.columns, grid.rows()};
      filter.element = holes == 0 ? Morphology::Element::rect : Morphology::Element::drawn;
      filter.ignores_outside = ignores && holes > 0;
      filter.cells = cells->data();
    }
    for (int i = 0; i < step.integer("iterations") && filter.size.area() > 1; ++i)
      stages.add(filter, Given{cells});
  }
};

struct Dilate {
  static Operation declare() {
    return MorphologyStep::declare("dilate", "Grows what is light",
                                   "The largest sample under the element, in each channel.");
  }
  static void lower(const Step& step, auto& stages) { MorphologyStep::spread(step, true, stages); }
};

struct Erode {
  static Operation declare() {
    return MorphologyStep::declare("erode", "Grows what is dark",
                                   "The smallest sample under the element, in each channel.");
  }
  static void lower(const Step& step, auto& stages) { MorphologyStep::spread(step, false, stages); }
};

struct Open {
  static Operation declare() {
    return MorphologyStep::declare("open", "Removes light specks",
                                   "Erodes `iterations` times, then dilates as often.");
  }
  static void lower(const Step& step, auto& stages) {
    Erode::lower(step, stages);
    Dilate::lower(step, stages);
  }
};

struct Close {
  static Operation declare() {
    return MorphologyStep::declare("close", "Fills dark specks and gaps",
                                   "Dilates `iterations` times, then erodes as often.");
  }
  static void lower(const Step& step, auto& stages) {
    Dilate::lower(step, stages);
    Erode::lower(step, stages);
  }
};

struct TopHat {
  static Operation declare() {
    return MorphologyStep::declare("tophat", "Keeps only light things smaller than the element",
                                   "The image less its opening.", Sees::data);
  }
  static void lower(const Step& step, auto& stages) {
    const Node image = stages.node();
    Open::lower(step, stages);
    const Node opened = stages.node();
    stages.go_on_from(image);
    Subtract::with(opened, stages);
  }
};

struct BlackHat {
  static Operation declare() {
    return MorphologyStep::declare("blackhat", "Shows only dark things smaller than the element",
                                   "The image's closing less the image.", Sees::data);
  }
  static void lower(const Step& step, auto& stages) {
    const Node image = stages.node();
    Close::lower(step, stages);
    Subtract::with(image, stages);
  }
};

struct MorphologicalGradient {
  static Operation declare() {
    return MorphologyStep::declare("gradient", "Shows the outlines of shapes",
                                   "The image's dilation less its erosion.", Sees::data);
  }
  static void lower(const Step& step, auto& stages) {
    const Node image = stages.node();
    Erode::lower(step, stages);
    const Node eroded = stages.node();
    stages.go_on_from(image);
    Dilate::lower(step, stages);
    Subtract::with(eroded, stages);
  }
};

}  // namespace warplight
