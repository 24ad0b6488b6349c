#include "engine/profiling/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warplight {

void Samples::add(double value) {
  in_order_.push_back(value);
  sorted_.insert(std::ranges::upper_bound(sorted_, value), value);
}

double Samples::quantile(double share) const {
  const double place = share * (count() - 1);
  const auto below = static_cast<std::size_t>(place);
  const auto above = static_cast<std::size_t>(std::ceil(place));
  return std::lerp(sorted_.at(below), sorted_.at(above), place - std::floor(place));
}

double Samples::uncertainty() const {
  // For normal samples it is 1.253 σ / √n, and the quartiles lie 1.349 σ apart. Taking σ from them
  // keeps one stall from counting as noise.
  return 1.253 / 1.349 * spread() / std::sqrt(count());
}

Figure::Figure(const Samples& measured)
    : count(measured.count()),
      median(measured.median()),
      minimum(measured.quantile(0)),
      p95(measured.quantile(0.95)),
      spread(measured.spread()),
      samples(measured.in_order()) {
  mean = std::reduce(samples.begin(), samples.end()) / count;
  if (count < 2) return;
  uncertainty = measured.uncertainty();
  variance = 0;
  for (const double sample : samples) variance += (sample - mean) * (sample - mean) / (count - 1);
}

Figure Figure::of(const std::vector<double>& values) {
  Samples measured;
  for (const double value : values) measured.add(value);
  return Figure(measured);
}

Figure& Figure::operator+=(const Figure& other) {
  std::vector<double> sums(std::min(samples.size(), other.samples.size()));
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = samples[i] + other.samples[i];
  return *this = of(sums);
}

bool StoppingRule::is_met(const Samples& samples, double spent_ms) const {
  if (samples.count() < fewest) return false;
  return spent_ms >= budget_ms || samples.count() >= most ||
         (samples.count() >= fewest_to_be_steady &&
          samples.uncertainty() <= steady_share * samples.median());
}

}  // namespace warplight
