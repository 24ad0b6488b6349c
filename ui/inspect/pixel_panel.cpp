#include "ui/inspect/pixel_panel.h"

#include <QGridLayout>
#include <QLabel>

#include "engine/comparison/levels.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/overlay.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// In the sides' own depth if they share it, and otherwise in levels.
double difference(const Reading& a, const Reading& b, int channel) {
  const auto value = [&, in_levels = a.format.depth != b.format.depth](const Reading& reading) {
    return reading.samples->channel(channel) *
           (in_levels ? levels_per_unit(reading.format.depth) : 1);
  };
  const double error = error_between(value(a), value(b));
  if (error <= rounding_between(a.format, b.format)) return 0;
  return std::isinf(error) ? error : value(a) - value(b);
}

}  // namespace

PixelPanel::PixelPanel(Canvas& canvas) : canvas_(canvas) {
  setAccessibleName("Pixel inspector");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(2);
  for (int row = 0; row < std::ssize(rows_); ++row) {
    for (int column = 0; column < std::ssize(rows_[row]); ++column) {
      QLabel* cell = rows_[row][column] = make_elided_label(row == 0 || column == 0 ? "muted" : "");
      cell->setObjectName(QString("pixel %1 %2").arg(row).arg(column));
      if (column > 0) cell->setAlignment(Qt::AlignRight);
      grid->addWidget(cell, row, column);
    }
  }
  connect(&canvas, &Canvas::readings_changed, this, &PixelPanel::refresh);
  refresh();
}

void PixelPanel::refresh() {
  const std::vector<Reading> readings = canvas_.readings();
  const Format format =
      readings.empty() ? Format{} : common_format(readings.front().format, readings.back().format);
  const auto fill = [&](int row, const QString& name, const auto& text_of) {
    rows_.at(row)[0]->setText(name);
    for (int i = 0; i < 4; ++i) {
      const bool shown = !name.isEmpty() && i < real_channels(format);
      rows_.at(row)[i + 1]->setText(shown ? text_of(stored_channel(format, i)) : QString());
    }
  };
  auto* grid = qobject_cast<QGridLayout*>(layout());
  for (int column = 0; column <= 4; ++column) {
    const int stretch = column == 0 ? 7 : column <= std::max(real_channels(format), 3) ? 5 : 0;
    if (grid->columnStretch(column) != stretch) grid->setColumnStretch(column, stretch);
  }
  const std::optional<QPoint> at = canvas_.probed();
  fill(0, at ? QString("%1, %2").arg(at->x()).arg(at->y()) : "x, y", [&](int channel) {
    return QString(!format.colour && channel == 0 ? 'Y' : "RGBA"[channel]);
  });
  for (std::size_t i = 0; i < 2; ++i) {
    const QString name = i >= readings.size()   ? QString()
                         : readings.size() == 1 ? "Result"
                                                : readings[i].label.section(" · ", 0, 0);
    fill(static_cast<int>(i) + 1, name, [&](int channel) {
      return readings[i].samples ? sample_text(readings[i].samples->channel(channel)) : "–";
    });
  }
  const bool two = readings.size() == 2;
  fill(3,
       !two                                                   ? ""
       : readings[0].format.depth == readings[1].format.depth ? "Δ"
                                                              : "Δ, levels",
       [&](int channel) {
         const bool both = readings[0].samples && readings[1].samples;
         return both ? sample_text(difference(readings[0], readings[1], channel)) : "–";
       });
}

}  // namespace warplight
