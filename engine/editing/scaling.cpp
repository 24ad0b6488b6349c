#include "engine/editing/scaling.h"

#include <cmath>

#include "core/chain/chain_text.h"
#include "core/text.h"

namespace warplight {
namespace {

/// Corners, or a matrix that gives or takes places in pixels.
Grid with_places_scaled(Grid grid, const Parameter& parameter, double scale) {
  for (int i = 0; i < std::ssize(grid.cells); ++i) {
    const bool gives_pixels = i / grid.columns < 2;
    const bool takes_pixels = i % grid.columns < 2;
    if (parameter.unit.is_length || (gives_pixels && parameter.name.ends_with("camera")))
      grid.cells[i] *= scale;
    if (parameter.name == "matrix")
      grid.cells[i] *= (gives_pixels ? scale : 1) / (takes_pixels ? scale : 1);
  }
  return grid;
}

}  // namespace

Chain with_lengths_scaled(Chain chain, double scale) {
  for (Step& step : chain) {
    for (std::size_t i = 0; i < step.values().size(); ++i) {
      const Parameter& parameter = step.parameters()[i];
      if (const auto* grid = std::get_if<Grid>(&step.values()[i]);
          grid != nullptr && step.operation().group == Group::geometry) {
        step.set(i, with_places_scaled(*grid, parameter, scale));
        continue;
      }
      const auto* length = std::get_if<double>(&step.values()[i]);
      if (length == nullptr || !parameter.unit.is_length) continue;
      double less = *length * scale;
      if (parameter.kind == ParameterKind::integer) less = std::floor(less);
      if (parameter.kind == ParameterKind::odd_integer) less = 2 * std::floor(less / 2) + 1;
      step.set(i, std::max(less, parameter.range.low));
    }
  }
  return chain;
}

Chain output_steps(std::string_view side, double length) {
  return parse_chain(side.empty() ? "" : concat("resize ", side, "=", length));
}

}  // namespace warplight
