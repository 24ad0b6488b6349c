#include "engine/code/sliders.h"

#include <algorithm>
#include <numbers>

#include "core/code/pixel_call.h"
#include "engine/code/expression.h"

namespace warplight {
namespace {

const Slider* slider_named(const std::vector<Slider>& sliders, const std::string& name) {
  const auto found =
      std::ranges::find(sliders, name, [](const Slider& one) { return lower_case(one.name); });
  return found == sliders.end() ? nullptr : &*found;
}

Slider declared_by(TokenSpan tokens) {
  const std::vector<TokenSpan> parts = comma_parts(tokens);
  if (parts.size() != 4 || !is_identifier(text_of(parts[0])))
    throw Error("declare a slider as in slider(amount, 0.5, 0, 1); with its start, low and high");
  const auto number = [&](std::size_t i) {
    return evaluate(parts[i], {{"pi", {std::numbers::pi, false}}}).value;
  };
  Slider slider{std::string(text_of(parts[0])), number(1), {number(2), number(3)}};
  if (slider.range.low >= slider.range.high || !slider.range.contains(slider.start))
    throw Error(concat("the slider ", slider.name, " must start between its low and its high"));
  return slider;
}

}  // namespace

double Slider::value_in(const Step& step) const {
  const SliderValues values = slider_values(step);
  return values.contains(lower_case(name)) ? values.at(lower_case(name)) : start;
}

std::vector<Slider> sliders_in(const CodeSource& source) {
  const Tokens tokens = tokens_of(source.parts.front().text);
  std::vector<Slider> sliders;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] != "slider" || tokens[i + 1] != "(") continue;
    Slider slider = declared_by(TokenSpan(tokens).subspan(i + 2));
    const std::string name = lower_case(slider.name);
    if (slider_named(sliders, name) != nullptr || operation_named("code").find_parameter(name))
      throw Error(concat("the name ", name, " is taken; give the slider another"));
    if (sliders.size() == most_sliders)
      throw Error(concat("the limit is ", most_sliders, " sliders"));
    sliders.push_back(std::move(slider));
  }
  return sliders;
}

SliderValues slider_values(const Step& step) {
  return step.has(any_slider) ? std::get<SliderValues>(step.value(any_slider)) : SliderValues();
}

SliderValues slider_values_with(const Step& step, const std::string& name, double value) {
  SliderValues values = slider_values(step);
  values[lower_case(name)] = value;
  return values;
}

std::vector<float> checked_values(const std::vector<Slider>& sliders, const Step& step) {
  for (const auto& [name, value] : slider_values(step)) {
    const Slider* slider = slider_named(sliders, name);
    if (slider == nullptr) {
      std::vector<std::string_view> names;
      for (const Slider& declared : sliders) names.push_back(declared.name);
      for (const Parameter& own : step.operation().parameters) {
        if (own.name != any_slider) names.push_back(own.name);
      }
      throw Error(
          concat("its code declares no slider ", cite(name), "; it takes ", alternatives(names)));
    }
    if (!slider->range.contains(value)) {
      throw Error(concat(value, " is out of range; ", name, " takes a number from ",
                         slider->range.low, " to ", slider->range.high));
    }
  }
  std::vector<float> values;
  for (const Slider& slider : sliders) values.push_back(static_cast<float>(slider.value_in(step)));
  return values;
}

Step with_values_for(const std::vector<Slider>& sliders, const SliderValues& values, Step step) {
  SliderValues kept;
  for (const auto& [name, value] : values) {
    if (const Slider* slider = slider_named(sliders, name))
      kept[name] = std::clamp(value, slider->range.low, slider->range.high);
  }
  step.set(any_slider, kept.empty() ? Value() : Value(kept));
  return step;
}

}  // namespace warplight
