#pragma once

#include <vector>

namespace warplight {

/// Repeated measurements of one thing, in milliseconds.
class Samples {
 public:
  void add(double value);

  [[nodiscard]] int count() const { return static_cast<int>(sorted_.size()); }
  /// Interpolated between neighbours; 0 is the least and 1 the greatest. Needs a sample.
  [[nodiscard]] double quantile(double share) const;
  [[nodiscard]] double median() const { return quantile(0.5); }
  /// The distance between the quartiles.
  [[nodiscard]] double spread() const { return quantile(0.75) - quantile(0.25); }
  /// Whether there are enough to trust the median to about 1%.
  [[nodiscard]] bool steady() const;

 private:
  std::vector<double> sorted_;
};

}  // namespace warplight
