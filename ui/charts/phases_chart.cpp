#include "ui/charts/phases_chart.h"

#include <qcustomplot.h>

#include <numeric>

#include "engine/profile.h"
#include "ui/charts/span_colours.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr double bar_thickness = 0.62;
/// The axis runs this far past the longest bar, to leave room for its figure.
constexpr double headroom = 1.16;
constexpr int least_rows = 2;

std::vector<PhaseBar> bars_of(const Profile& profile) {
  std::vector<PhaseBar> bars;
  for (const Run& run : profile.runs) {
    PhaseBar bar{run.backend == BackendKind::cuda  ? "GPU"
                 : run.backend == BackendKind::cpu ? "CPU"
                                                   : capitalised(name_of(run.backend))};
    for (std::size_t kind = 0; kind < bar.phase_ms.size(); ++kind) {
      bar.phase_ms.at(kind) = run.total_ms(static_cast<SpanKind>(kind));
    }
    bar.total_ms = run.wall.median();
    bars.push_back(bar);
    if (!run.resident) continue;
    PhaseBar resident{"GPU resident", {}, run.resident->median()};
    resident.phase_ms.at(static_cast<std::size_t>(SpanKind::kernel)) = resident.total_ms;
    bars.push_back(resident);
  }
  return bars;
}

void style_axes(QCustomPlot& plot) {
  const QPen line(QColor("#484848"));
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
    axis->setBasePen(line);
    axis->setTickPen(Qt::NoPen);
    axis->setSubTicks(false);
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
  plot.xAxis->setTickLabelColor(QColor("#9c9c9c"));
  plot.xAxis->grid()->setPen(QPen(QColor("#363636")));
  plot.yAxis->grid()->setVisible(false);
  plot.yAxis->setRangeReversed(true);
  plot.axisRect()->setMinimumMargins({48, 4, 12, 4});
}

/// One row, above the bars.
void place_legend(QCustomPlot& plot) {
  QCPLegend* legend = plot.legend;
  plot.plotLayout()->insertRow(0);
  plot.plotLayout()->addElement(0, 0, legend);
  plot.plotLayout()->setRowStretchFactor(0, 0.001);
  plot.plotLayout()->setRowSpacing(0);
  legend->setVisible(true);
  legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
  legend->setBrush(Qt::NoBrush);
  legend->setBorderPen(Qt::NoPen);
  legend->setIconSize(12, 16);
  legend->setIconTextPadding(5);
  legend->setMargins({6, 2, 0, 0});
}

}  // namespace

PhasesChart::PhasesChart() : plot_(new QCustomPlot) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(plot_);
  setMinimumHeight(120);
  plot_->setBackground(palette().window());
  plot_->hide();
  style_axes(*plot_);
  place_legend(*plot_);
}

void PhasesChart::show_profile(const Profile& profile) {
  bars_ = bars_of(profile);
  faded_ = false;
  draw();
}

void PhasesChart::fade() {
  if (!std::exchange(faded_, true)) draw();
}

QColor PhasesChart::ink() const {
  return palette().color(faded_ ? QPalette::Disabled : QPalette::Active, QPalette::WindowText);
}

void PhasesChart::draw() {
  plot_->setVisible(!bars_.empty());
  if (bars_.empty()) return;
  plot_->clearPlottables();
  plot_->clearItems();
  plot_->legend->setTextColor(ink());
  plot_->yAxis->setTickLabelColor(ink());
  draw_phases();
  draw_totals();
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void PhasesChart::draw_phases() {
  QCPBars* below = nullptr;
  for (std::size_t kind = 0; kind < span_kind_names.size(); ++kind) {
    const auto first = std::find_if(bars_.begin(), bars_.end(), [kind](const PhaseBar& bar) {
      return bar.phase_ms.at(kind) > 0;
    });
    if (first == bars_.end()) continue;
    auto* phase = new QCPBars(plot_->yAxis, plot_->xAxis);
    for (std::size_t row = 0; row < bars_.size(); ++row) {
      phase->addData(static_cast<double>(row), bars_[row].phase_ms.at(kind));
    }
    QColor colour = colour_of(static_cast<SpanKind>(kind));
    colour.setAlpha(faded_ ? 70 : 255);
    phase->setBrush(colour);
    phase->setPen(Qt::NoPen);
    phase->setWidth(bar_thickness);
    phase->setStackingGap(0);
    // The legend's figures are the top bar's. A phase that it lacks says whose figure it has.
    const QString owner = first == bars_.begin() ? "" : first->name + " ";
    phase->setName(owner + to_qt(span_kind_names.at(kind)) + " " +
                   ms_text(first->phase_ms.at(kind)));
    if (below != nullptr) phase->moveAbove(below);
    below = phase;
  }
}

void PhasesChart::draw_totals() {
  const auto names = QSharedPointer<QCPAxisTickerText>::create();
  double longest = 1e-6;
  double row = 0;
  for (const PhaseBar& bar : bars_) {
    const double length = std::accumulate(bar.phase_ms.begin(), bar.phase_ms.end(), 0.);
    longest = std::max(longest, length);
    auto* total = new QCPItemText(plot_);
    total->position->setCoords(length, row);
    total->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    total->setPadding({6, 0, 0, 0});
    total->setClipToAxisRect(false);
    total->setColor(ink());
    total->setText(ms_text(bar.total_ms));
    names->addTick(row++, bar.name);
  }
  plot_->yAxis->setTicker(names);
  plot_->yAxis->setRange((row - 1) / 2, std::max<double>(row, least_rows), Qt::AlignCenter);
  plot_->xAxis->setRange(0, longest * headroom);
}

}  // namespace warplight
