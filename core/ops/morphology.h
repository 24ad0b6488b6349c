#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// The largest or smallest sample under a structuring element, which is anchored at size/2.
struct Morphology {
  enum class Element : std::uint8_t { ellipse, rect, cross };

  /// The columns of one row of the element, from `first` up to but not including `end`.
  struct Run {
    int first;
    int end;
  };

  static Operation declare(std::string_view name, std::string_view help, std::string_view meaning) {
    return {.name = name,
            .group = Group::neighbourhood,
            .help = help,
            .meaning = meaning,
            .parameters = {{.name = "size",
                            .help = "The element's width and height",
                            .kind = ParameterKind::integer,
                            .initial = "3",
                            .range = {1, 255},
                            .usual = {1, 31},
                            .unit = in_pixels},
                           {.name = "shape",
                            .help = "The element, as OpenCV's getStructuringElement draws it",
                            .kind = ParameterKind::choice,
                            .initial = "ellipse",
                            .choices = {"ellipse", "rect", "cross"}},
                           {.name = "iterations",
                            .help = "How many times to repeat",
                            .kind = ParameterKind::integer,
                            .initial = "1",
                            .range = {1, 100},
                            .usual = {1, 4}},
                           // For these elements, replicating equals OpenCV's rule of ignoring
                           // what lies outside.
                           border_parameter("replicate")}};
  }
  static void lower(const Step& step, bool largest, auto& stages) {
    if (step.integer("size") == 1) return;
    for (int i = 0; i < step.integer("iterations"); ++i) {
      stages.add(Morphology{step.integer("size"), step.choice<Element>("shape"), largest,
                            step.choice<Border>("border")});
    }
  }

  [[nodiscard]] Run run_of_row(int row) const {
    const int radius = size / 2;
    const int rise = row - radius;
    int reach = radius;
    if (element == Element::cross && rise != 0) reach = 0;
    if (element == Element::ellipse) {
      reach = static_cast<int>(std::rint(std::sqrt(radius * radius - rise * rise)));
    }
    return {radius - reach, std::min(radius + reach + 1, size)};
  }

  [[nodiscard]] Rect needs(Rect region) const { return region.grown(size / 2, size / 2); }
  [[nodiscard]] double cost() const { return element == Element::rect ? 6 : 2. * size; }

  void define(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    std::vector<Run> runs(size);
    for (int row = 0; row < size; ++row) runs[row] = run_of_row(row);
    const auto pick = [this](float a, float b) { return largest ? fmaxf(a, b) : fminf(a, b); };
    for_each_pixel(output.window, [&](int x, int y) {
      Pixel best = source(x, y);
      for (int row = 0; row < size; ++row) {
        for (int column = runs[row].first; column < runs[row].end; ++column) {
          best = best.map(source(x + column - size / 2, y + row - size / 2), pick);
        }
      }
      store_pixel(output, x, y, best);
    });
  }

  int size;
  Element element;
  bool largest;
  Border border;
};

struct Dilate {
  static Operation declare() {
    return Morphology::declare("dilate", "Grows what is light",
                               "The largest sample under the element, in each channel.");
  }
  static void lower(const Step& step, auto& stages) { Morphology::lower(step, true, stages); }
};

struct Erode {
  static Operation declare() {
    return Morphology::declare("erode", "Grows what is dark",
                               "The smallest sample under the element, in each channel.");
  }
  static void lower(const Step& step, auto& stages) { Morphology::lower(step, false, stages); }
};

struct Open {
  static Operation declare() {
    return Morphology::declare("open", "Removes light specks",
                               "Erodes `iterations` times, then dilates as often.");
  }
  static void lower(const Step& step, auto& stages) {
    Erode::lower(step, stages);
    Dilate::lower(step, stages);
  }
};

struct Close {
  static Operation declare() {
    return Morphology::declare("close", "Fills dark specks and gaps",
                               "Dilates `iterations` times, then erodes as often.");
  }
  static void lower(const Step& step, auto& stages) {
    Dilate::lower(step, stages);
    Erode::lower(step, stages);
  }
};

}  // namespace warplight
