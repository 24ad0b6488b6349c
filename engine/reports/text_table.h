#pragma once

#include <string>
#include <vector>

namespace warplight {

/// Columns as wide as their cells, for a terminal. The first is set to the left, and the rest to
/// the right. A row may have fewer cells than the heading, and a column that is empty is left out.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> heading) { add(std::move(heading)); }

  void add(std::vector<std::string> row);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace warplight
