#include "core/ops/raw/kriging.h"

#include <complex>

#include "core/image/rows.h"
#include "core/memo.h"
#include "core/text.h"

namespace warplight {
namespace {

/// From one sample to another, with x as its real part.
using Offset = std::complex<double>;
using Equations = std::vector<std::vector<double>>;

/// The picture as a brightness that all colours share, and a little more that is each colour's own.
struct Model {
  /// How many samples apart two values are still alike, along the edge and across it.
  struct Lengths {
    double along, across;
  };

  [[nodiscard]] double covariance(Offset apart, bool same_colour) const {
    apart /= edge / std::abs(edge);
    // Matérn's covariance for a function that is smooth once.
    const auto matern = [&](Lengths lengths) {
      const double r = std::hypot(apart.real() / lengths.along, apart.imag() / lengths.across);
      return (1 + r) * std::exp(-r);
    };
    return matern(brightness) + (same_colour ? colour_share * matern(colour) : 0);
  }

  Offset edge;
  Lengths brightness = {2.2, 0.7};
  Lengths colour = {4.5, 0.8};
  double colour_share = 0.15;
};

struct Tap {
  Offset place;
  int colour;
};

/// Gauss-Jordan elimination. The columns past the square become the solutions.
void solve(Equations& rows) {
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    const auto column = row - rows.begin();
    std::iter_swap(row, std::ranges::max_element(row, rows.end(), {}, [&](const auto& other) {
                     return std::abs(other[column]);
                   }));
    const double pivot = (*row)[column];
    for (double& term : *row) term /= pivot;
    for (std::vector<double>& other : rows) {
      const double factor = &other == &*row ? 0 : other[column];
      for (std::size_t i = column; i < other.size(); ++i) other[i] -= factor * (*row)[i];
    }
  }
}

/// Row n ends in tap n's weights on red, green and blue. The three last equations make each
/// estimate exact on a flat colour.
Equations estimates_for(const std::vector<Tap>& taps, const Model& model) {
  constexpr double noise = 1e-3;
  const std::size_t count = taps.size();
  Equations rows(count + 3, std::vector<double>(count + 6));
  for (std::size_t i = 0; i < count; ++i) {
    const auto [place, colour] = taps[i];
    for (std::size_t j = 0; j < count; ++j)
      rows[i][j] = model.covariance(place - taps[j].place, colour == taps[j].colour);
    rows[i][i] += noise;
    rows[i][count + colour] = rows[count + colour][i] = 1;
    for (int wanted = 0; wanted < 3; ++wanted) {
      // A sample is the estimate of its own colour, noise and all.
      const bool is_it = place == Offset() && colour == wanted;
      rows[i][count + 3 + wanted] = model.covariance(place, colour == wanted) + (is_it ? noise : 0);
      rows[count + wanted][count + 3 + wanted] = 1;
    }
  }
  solve(rows);
  return rows;
}

void add_weights(const std::vector<Tap>& taps, int directions, std::vector<float>& weights) {
  const std::vector<Model> models =
      directions == 1 ? std::vector<Model>{{{1, 0}, {1.4, 1.4}, {2, 2}, 0.1}}
                      : std::vector<Model>{{{1, 0}}, {{0, 1}}, {{1, 1}}, {{-1, 1}}};
  std::vector<Equations> solved(models.size());
  std::ranges::transform(models, solved.begin(),
                         [&](const Model& model) { return estimates_for(taps, model); });
  for (std::size_t tap = 0; tap < taps.size(); ++tap) {
    for (const Equations& rows : solved) {
      const double* on = &rows[tap][taps.size() + 3];
      weights.push_back(static_cast<float>(on[0] - on[1]));
      weights.push_back(static_cast<float>(on[2] - on[1]));
    }
  }
}

std::vector<float> weights_of(const FilterPattern& pattern, int radius, int directions) {
  std::vector<float> weights;
  for_each_pixel(Rect::of({FilterPattern::side, FilterPattern::side}), [&](int x, int y) {
    std::vector<Tap> taps;
    for_each_pixel(Rect{0, 0, 1, 1}.grown(radius, radius), [&](int dx, int dy) {
      if (is_kriging_tap(dx, dy)) taps.push_back({Offset(dx, dy), pattern.at(x + dx, y + dy)});
    });
    add_weights(taps, directions, weights);
  });
  return weights;
}

}  // namespace

Constants kriging_weights(const FilterPattern& pattern, int radius, int directions) {
  // They take milliseconds, and a chain is lowered on every move of a slider.
  static Memo<Constants> known;
  return known.get(concat(pattern.text(), " ", radius, " ", directions),
                   [&] { return constants_of(weights_of(pattern, radius, directions)); });
}

}  // namespace warplight
