#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// A slider that does nothing at 0, and the most at either end.
inline Parameter amount_parameter(std::string_view name, std::string_view help) {
  return {.name = name, .help = help, .initial = "0", .range = {-100, 100}};
}

/// Such a value, from −1 to 1.
inline float amount_of(const Step& step, std::string_view name) { return step.real(name) / 100; }

}  // namespace warplight
