#include "engine/statistics.h"

#include <algorithm>
#include <cmath>

namespace warplight {

void Samples::add(double value) { sorted_.insert(std::ranges::upper_bound(sorted_, value), value); }

double Samples::quantile(double share) const {
  const double place = share * (count() - 1);
  const auto below = static_cast<std::size_t>(place);
  const auto above = static_cast<std::size_t>(std::ceil(place));
  return std::lerp(sorted_.at(below), sorted_.at(above), place - std::floor(place));
}

bool Samples::steady() const {
  constexpr int fewest = 10;
  constexpr double wanted_error = 0.01;
  // The standard error of a median, from the quartiles, as for normally distributed samples.
  return count() >= fewest && 0.93 * spread() / std::sqrt(count()) <= wanted_error * median();
}

}  // namespace warplight
