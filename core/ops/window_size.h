#pragma once

#include "core/ops/definition.h"

// The parameters that give a filter's window its sides.
namespace warplight {

/// `size`, then a `width` and a `height` like it, and then the rest.
inline std::vector<Parameter> window_parameters(const Parameter& size,
                                                std::vector<Parameter> rest) {
  const auto side = [&](std::string_view name, std::string_view help) {
    Parameter parameter = size;
    parameter.name = name;
    parameter.help = help;
    parameter.initial = {};
    return parameter;
  };
  rest.insert(rest.begin(), {size, side("width", "In place of size, across"),
                             side("height", "In place of size, down")});
  return rest;
}

/// A side that is not given is 0.
inline Size window_of(const Step& step) {
  const auto side = [&](std::string_view name) {
    return step.has(name) ? step.integer(name) : step.has("size") ? step.integer("size") : 0;
  };
  return {side("width"), side("height")};
}

}  // namespace warplight
