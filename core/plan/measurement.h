#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace warplight {

/// The table of numbers that a step gives.
struct Measurement {
  [[nodiscard]] std::size_t rows() const { return cells.size() / columns.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return cells.at(row * columns.size() + column);
  }

  std::vector<std::string_view> columns;
  std::vector<double> cells = {};  ///< Row by row. NaN stands where there is nothing to measure.
  /// Where each row is of one channel, their names.
  std::vector<std::string_view> channels = {};
};

/// What a step found in the image: a level, such as Otsu's threshold, or a table.
struct Finding {
  int step = 0;  ///< Its index in the chain.
  float level = 0;
  std::shared_ptr<const Measurement> table = {};
};

inline Finding finding_of(int step, float level) { return {step, level}; }
inline Finding finding_of(int step, Measurement table) {
  return {step, 0, std::make_shared<const Measurement>(std::move(table))};
}

}  // namespace warplight
