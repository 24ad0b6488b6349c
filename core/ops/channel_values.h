#pragma once

#include "core/ops/definition.h"

// Parameters that take one number for all colours, or one for each.
namespace warplight {

inline Parameter channels_parameter(std::string_view name, std::string_view help,
                                    std::string_view initial, Range usual, Unit unit = {}) {
  return {.name = name,
          .help = help,
          .kind = ParameterKind::grid,
          .initial = initial,
          .range = {-1e6, 1e6},
          .usual = usual,
          .unit = unit,
          .columns = {1, 3},
          .rows = {1, 1}};
}

using ChannelValues = std::array<double, 3>;

inline ChannelValues channel_values(const Step& step, std::string_view name) {
  const std::vector<double>& cells = step.grid(name).cells;
  if (cells.size() == 2) {
    throw Error(concat(name,
                       " has 2 numbers; give one for all channels, or one for each of three "
                       "(a decimal takes a point)"));
  }
  return {cells.front(), cells[cells.size() / 2], cells.back()};
}

inline bool are_equal(const ChannelValues& values) {
  return values[0] == values[1] && values[1] == values[2];
}

/// Levels as a pixel of that format, which is opaque and not yet rounded.
inline Pixel pixel_of_levels(const ChannelValues& levels, Format format) {
  return {format.from_levels(levels[0]), format.from_levels(levels[1]),
          format.from_levels(levels[2]), format.full()};
}

}  // namespace warplight
