#pragma once

#include <array>
#include <string>

#include "core/plan/measurement.h"

namespace warplight {

/// How one step's table differs between two backends, row by row.
struct TableDifference {
  TableDifference(const Measurement& a, const Measurement& b);

  [[nodiscard]] bool differs() const { return rows[0] != rows[1] || differing_rows > 0; }
  /// "the same 12 rows", "12 rows against 13", or which cell is the first to differ.
  [[nodiscard]] std::string text() const;

  std::array<std::size_t, 2> rows;
  std::size_t differing_rows = 0;  ///< Of those that both have.
  std::string first;
};

}  // namespace warplight
