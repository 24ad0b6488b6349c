#pragma once

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace warplight {

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless it starts with '.
inline std::string csv_cell(std::string_view text) {
  const bool like_a_formula = text.find_first_of("=+-@\t\r") == 0;
  return concat('"', like_a_formula ? "'" : "", join(split(text, '"'), "\"\""), '"');
}

inline std::string csv_cell(double number) { return std::isnan(number) ? "" : number_text(number); }

/// Excel takes a file for UTF-8 only if it has a byte-order mark, which scripts would rather not
/// meet.
inline std::string csv_file(const std::string& text) {
  const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return (ascii ? "" : "\xEF\xBB\xBF") + text;
}

}  // namespace warplight
