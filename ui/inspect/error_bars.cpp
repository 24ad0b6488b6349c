#include "ui/inspect/error_bars.h"

#include <QPainter>

#include "engine/comparison/heat_map.h"
#include "engine/comparison/words.h"
#include "ui/qt_text.h"

namespace warplight {

ErrorBars::ErrorBars() {
  setAccessibleName("Histogram of errors");
  setToolTip("Pixels by their error in levels, on a logarithmic scale");
}

void ErrorBars::show_errors(const Discrepancy& difference) {
  rows_.clear();
  const HeatScale scale = HeatScale::fitted_to(difference);
  for (std::size_t bin = 0; bin < Discrepancy::bins; ++bin) {
    const std::int64_t pixels = difference.histogram.at(bin);
    if (pixels == 0) continue;
    const double top = Discrepancy::bin_top(bin);
    const Pixel colour = scale.colour_of({static_cast<float>(top)});
    rows_.push_back({to_qt(bin + 1 < Discrepancy::bins ? "≤ " + level_text(top) : bin_text(bin)),
                     pixels, std::log1p(pixels) / std::log1p(difference.pixels),
                     QColor(qRound(colour.r), qRound(colour.g), qRound(colour.b))});
  }
  setFixedHeight(static_cast<int>(rows_.size()) * fontMetrics().height());
  update();
}

void ErrorBars::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const int words = fontMetrics().horizontalAdvance("≤ 0.00391 ");
  QRectF line(0, 0, width(), fontMetrics().height());
  for (const Row& row : rows_) {
    painter.setOpacity(isEnabled() ? 0.8 : 0.3);
    painter.fillRect(
        QRectF(words, line.top() + 3, row.length * (width() - 2 * words), line.height() - 6),
        row.colour);
    painter.setOpacity(1);
    painter.drawText(line, Qt::AlignLeft, row.name);
    painter.drawText(line, Qt::AlignRight, QString::number(row.pixels));
    line.translate(0, line.height());
  }
}

}  // namespace warplight
