#pragma once

#include <limits>
#include <vector>

namespace warplight {

/// Repeated measurements of one thing, in milliseconds.
class Samples {
 public:
  void add(double value);

  [[nodiscard]] int count() const { return static_cast<int>(sorted_.size()); }
  [[nodiscard]] const std::vector<double>& in_order() const { return in_order_; }
  /// Interpolated between neighbours; 0 is the least and 1 the greatest. Needs a sample.
  [[nodiscard]] double quantile(double share) const;
  [[nodiscard]] double median() const { return quantile(0.5); }
  /// The distance between the quartiles.
  [[nodiscard]] double spread() const { return quantile(0.75) - quantile(0.25); }
  /// The standard error of the median.
  [[nodiscard]] double uncertainty() const;

 private:
  std::vector<double> in_order_;
  std::vector<double> sorted_;
};

/// What a report says of some samples. What an older profile's file lacks is NaN, or a count of 0.
struct Figure {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  Figure() = default;
  explicit Figure(const Samples& measured);
  static Figure of(const std::vector<double>& values);

  /// Makes it the figure of doing one thing and then the other, by adding their samples in pairs.
  Figure& operator+=(const Figure& other);
  /// Whether the median is uncertain by more than 5%.
  [[nodiscard]] bool noisy() const { return uncertainty > 0.05 * median; }

  int count = 0;
  double median = 0;
  double mean = unknown;
  double variance = unknown;  ///< In ms², dividing by one less than the count.
  double uncertainty = unknown;
  double minimum = unknown;
  double p95 = unknown;
  double spread = unknown;
  std::vector<double> samples;  ///< They are not saved.
};

/// Sampling goes on until the median is steady or the time is spent.
struct StoppingRule {
  double budget_ms = 0;
  int fewest = 5;  ///< Taken however long they take.
  int fewest_to_be_steady = 10;
  int most = 1000;
  double steady_share = 0.01;  ///< Of the median, for its uncertainty.

  [[nodiscard]] bool is_met(const Samples& samples, double spent_ms) const;
};

}  // namespace warplight
