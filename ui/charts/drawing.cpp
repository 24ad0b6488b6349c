#include "ui/charts/drawing.h"

#include <algorithm>
#include <cmath>

namespace warplight {

ChartAxis ChartAxis::decades(QString label, double least, double most, double room) {
  least = std::clamp(least, 1e-6, 1e15);
  return {std::move(label), std::pow(10, std::floor(std::log10(least / 3))),
          std::max(most, least) * room, true};
}

QColor Drawing::explain(const QString& name, QColor colour, Qt::PenStyle line) {
  const LegendEntry entry{name, colour, line};
  if (std::ranges::count(legend, entry) == 0) legend.push_back(entry);
  return colour;
}

}  // namespace warplight
