#include "engine/comparison/table_difference.h"

#include <cmath>

#include "core/text.h"

namespace warplight {

TableDifference::TableDifference(const Measurement& a, const Measurement& b)
    : rows{a.rows(), b.rows()} {
  for (std::size_t row = 0; row < std::min(rows[0], rows[1]); ++row) {
    for (std::size_t column = 0; column < a.columns.size(); ++column) {
      const double one = a.at(row, column);
      const double other = b.at(row, column);
      if (one == other || (std::isnan(one) && std::isnan(other))) continue;
      if (differing_rows++ == 0)
        first = concat("row ", row + 1, "'s ", a.columns[column], " is ", one, " against ", other);
      break;
    }
  }
}

std::string TableDifference::text() const {
  const std::string count = counted(static_cast<std::int64_t>(rows[0]), "row");
  if (rows[0] != rows[1]) return concat(count, " against ", rows[1]);
  if (differing_rows == 0) return "the same " + count;
  return concat("other numbers in ", differing_rows, " of ", count, "; ", first);
}

}  // namespace warplight
