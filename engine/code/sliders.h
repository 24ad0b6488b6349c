#pragma once

#include "engine/code/source.h"

namespace warplight {

/// What `slider(NAME, START, LOW, HIGH);` declares.
struct Slider {
  std::string name;
  double start = 0;
  Range range;

  /// The step's, or else its start.
  [[nodiscard]] double value_in(const Step& step) const;
  bool operator==(const Slider& other) const {
    return name == other.name && start == other.start && range.low == other.range.low &&
           range.high == other.range.high;
  }
};

/// In their order in the code. An Error if one is not declared properly.
std::vector<Slider> sliders_in(const CodeSource& source);

/// Those that the step sets.
SliderValues slider_values(const Step& step);
SliderValues slider_values_with(const Step& step, const std::string& name, double value);
/// The step's value for each. An Error if it sets one that is not among them, or past its range.
std::vector<float> checked_values(const std::vector<Slider>& sliders, const Step& step);
/// The step with those of the values that have a slider, each brought within its range.
Step with_values_for(const std::vector<Slider>& sliders, const SliderValues& values, Step step);

}  // namespace warplight
