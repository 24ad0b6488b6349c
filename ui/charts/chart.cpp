#include "ui/charts/chart.h"

#include <qcustomplot.h>

#include <QToolTip>

#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr QColor ink{0xda, 0xda, 0xda};
constexpr QColor muted{0x9c, 0x9c, 0x9c};
constexpr QColor frame{0x48, 0x48, 0x48};
constexpr QColor grid{0x36, 0x36, 0x36};
constexpr int row_height = 16;
constexpr int widest_name = 230;
/// Fewer rows than this keep their thickness, and do not fill the panel.
constexpr double least_rows = 4;

QPointF pixel_in(const QCPAxisRect& rect, QPointF place) {
  return {rect.axis(QCPAxis::atBottom)->coordToPixel(place.x()),
          rect.axis(QCPAxis::atLeft)->coordToPixel(place.y())};
}

/// Never too thin to see.
QRectF pixels_in(const QCPAxisRect& rect, const QRectF& area) {
  QRectF pixels =
      QRectF(pixel_in(rect, area.topLeft()), pixel_in(rect, area.bottomRight())).normalized();
  pixels.setWidth(std::max(pixels.width(), 1.));
  return pixels;
}

/// A panel's bars and markers. As items of their own, a timeline's hundreds would take longer to
/// make than a frame does.
class Overlay final : public QCPLayerable {
 public:
  Overlay(QCPAxisRect& rect, const Panel& panel)
      : QCPLayerable(rect.parentPlot(), "main", &rect), rect_(rect), panel_(panel) {
    setParent(&rect);
  }

 protected:
  [[nodiscard]] QRect clipRect() const override { return rect_.rect(); }
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
    painter->setAntialiasing(false);
  }

  void draw(QCPPainter* painter) override {
    painter->setFont(parentPlot()->font());
    const QRectF bounds = rect_.rect();
    for (const Bar& bar : panel_.bars)
      painter->fillRect(pixels_in(rect_, bar.area) & bounds, bar.colour);
    for (const Marker& marker : panel_.markers) {
      const double x = pixel_in(rect_, {marker.x, 1}).x();
      painter->setPen(QPen(muted, 1, Qt::DashLine));
      painter->drawLine(QLineF(x, bounds.top(), x, bounds.bottom()));
      const bool on_the_left = x > bounds.center().x();
      painter->drawText(on_the_left ? QRectF(bounds.topLeft(), QPointF(x - 4, bounds.bottom()))
                                    : QRectF(QPointF(x + 4, bounds.top()), bounds.bottomRight()),
                        on_the_left ? Qt::AlignRight : Qt::AlignLeft, marker.text);
    }
    for (const Bar& bar : panel_.bars) label(*painter, bar, pixels_in(rect_, bar.area) & bounds);
  }

 private:
  static void label(QCPPainter& painter, const Bar& bar, const QRectF& pixels) {
    constexpr double padding = 4;
    const QRectF line = pixels.adjusted(0, -row_height, 0, row_height);
    if (!bar.inside.isEmpty() &&
        painter.fontMetrics().horizontalAdvance(bar.inside) + 1.5 * padding <= pixels.width()) {
      painter.setPen(qGray(bar.colour.rgb()) > 120 ? QColor(Qt::black) : QColor(Qt::white));
      painter.drawText(line.adjusted(0, 0, -padding, 0), Qt::AlignRight | Qt::AlignVCenter,
                       bar.inside);
    }
    if (bar.after.isEmpty()) return;
    painter.setPen(ink);
    painter.drawText(QRectF(line.right() + padding, line.top(), 1e4, line.height()),
                     Qt::AlignVCenter, bar.after);
  }

  QCPAxisRect& rect_;
  const Panel& panel_;
};

void set_up(QCPAxis& axis, const ChartAxis& wanted, const QFont& font) {
  axis.setBasePen(QPen(frame));
  axis.setTickPen(Qt::NoPen);
  axis.setSubTicks(false);
  axis.setTickLabelFont(font);
  axis.setTickLabelColor(muted);
  axis.setLabelFont(font);
  axis.setLabelColor(muted);
  axis.setLabelPadding(1);
  axis.setTickLabelPadding(3);
  axis.setPadding(2);
  axis.setLabel(wanted.label);
  axis.setNumberFormat("g");
  axis.grid()->setLayer("grid");
  axis.grid()->setPen(QPen(grid));
  axis.grid()->setZeroLinePen(Qt::NoPen);
  if (wanted.logarithmic) {
    axis.setScaleType(QCPAxis::stLogarithmic);
    axis.setTicker(QSharedPointer<QCPAxisTickerLog>::create());
  }
  axis.setRange(wanted.low, wanted.high);
}

int width_of_names(const Panel& panel, const QFontMetrics& metrics) {
  int width = 0;
  for (const QString& name : panel.rows) width = std::max(width, metrics.horizontalAdvance(name));
  return std::min(width, widest_name);
}

void name_rows(QCPAxis& axis, const QStringList& rows, const QFontMetrics& metrics) {
  const auto names = QSharedPointer<QCPAxisTickerText>::create();
  double row = 0;
  for (const QString& name : rows)
    names->addTick(row++, metrics.elidedText(name, Qt::ElideMiddle, widest_name));
  axis.setTicker(names);
  axis.setTickLabelColor(ink);
  axis.setRangeReversed(true);
  axis.setRange(-0.5, std::max(row, least_rows) - 0.5);
  axis.grid()->setVisible(false);
}

}  // namespace

Chart::Chart() : plot_(new QCustomPlot) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(plot_);
  // QCustomPlot cannot paint into a buffer without pixels, and tries to even while it is hidden.
  plot_->setMinimumSize(1, 1);
  QFont small = font();
  small.setPixelSize(12);
  plot_->setFont(small);
  plot_->setBackground(palette().window());
  plot_->setAutoAddPlottableToLegend(false);
  plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  plot_->plotLayout()->clear();
  connect(plot_, &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
    const Bar* bar = bar_at(event->pos());
    plot_->setCursor(bar != nullptr && bar->step >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(), plain_tip(tip_at(event->pos())), plot_);
  });
  connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
    const Bar* bar = bar_at(event->pos());
    if (bar != nullptr && bar->step >= 0) emit picked(bar->step);
  });
  connect(plot_, &QCustomPlot::mouseDoubleClick, this, [this] {
    for (int i = 0; i < plot_->axisRectCount(); ++i) {
      const ChartAxis& whole = drawing_.panels.at(i).x;
      plot_->axisRect(i)->axis(QCPAxis::atBottom)->setRange(whole.low, whole.high);
    }
    plot_->replot();
  });
}

void Chart::draw(Drawing drawing) {
  plot_->clearPlottables();
  plot_->plotLayout()->clear();
  drawing_ = std::move(drawing);
  setGraphicsEffect(nullptr);

  QCPLayoutGrid& page = *plot_->plotLayout();
  page.setRowSpacing(0);
  page.addElement(0, 0, new QCPLayoutGrid);
  if (!drawing_.caption.isEmpty()) {
    auto* caption = new QCPTextElement(plot_, drawing_.caption, plot_->font());
    caption->setTextColor(drawing_.panels.empty() ? muted : ink);
    caption->setTextFlags(drawing_.panels.empty() ? Qt::AlignCenter : Qt::AlignLeft);
    caption->setMargins({8, 2, 8, 2});
    page.addElement(1, 0, caption);
  }
  qsizetype rows = 0;
  if (!drawing_.panels.empty()) {
    page.addElement(page.rowCount(), 0, new QCPLayoutGrid);
    for (std::size_t i = 0; i < drawing_.panels.size(); ++i) {
      add_panel(drawing_.panels[i], static_cast<int>(i));
      rows = std::max(rows, drawing_.panels[i].rows.size());
    }
    add_legend();
  }
  page.setRowStretchFactor(0, 1e-3);
  constexpr int margins_height = 62;
  setMinimumHeight(margins_height +
                   row_height * static_cast<int>(std::clamp<qsizetype>(rows, 3, 1000)));
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::add_panel(const Panel& panel, int column) {
  QCPLayoutGrid& page = *plot_->plotLayout();
  auto& row = dynamic_cast<QCPLayoutGrid&>(*page.element(page.rowCount() - 1, 0));
  auto* rect = new QCPAxisRect(plot_);
  row.addElement(0, column, rect);
  // A cell holds its rows' names too, which must not come out of the room for its bars.
  constexpr double usual_width = 260;
  row.setColumnStretchFactor(
      column, panel.width * usual_width + width_of_names(panel, plot_->fontMetrics()));
  rect->setMinimumMargins({12, 4, 14, 4});
  rect->setRangeDrag(panel.zooms ? Qt::Horizontal : Qt::Orientations());
  rect->setRangeZoom(panel.zooms ? Qt::Horizontal : Qt::Orientations());
  QCPAxis* x = rect->axis(QCPAxis::atBottom);
  QCPAxis* y = rect->axis(QCPAxis::atLeft);
  set_up(*x, panel.x, plot_->font());
  set_up(*y, panel.y, plot_->font());
  if (panel.width < 1 && !panel.x.logarithmic) x->ticker()->setTickCount(2);
  if (!panel.rows.empty()) name_rows(*y, panel.rows, plot_->fontMetrics());
  connect(x, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), x,
          [x, &panel](const QCPRange& range) {
            x->setRange(range.bounded(panel.x.low, panel.x.high));
          });
  if (panel.bare) {
    x->setTickLabelColor(Qt::transparent);
    x->grid()->setVisible(false);
    for (QCPAxis* axis : {x, y}) axis->setBasePen(Qt::NoPen);
  }
  new Overlay(*rect, panel);
  for (const Curve& curve : panel.curves) {
    QCPGraph* graph = plot_->addGraph(x, y);
    graph->setPen(QPen(curve.colour, 1.6, curve.style));
    graph->setScatterStyle({QCPScatterStyle::ssDisc, curve.colour, 5});
    for (const Dot& dot : curve.dots) graph->addData(dot.place.x(), dot.place.y());
  }
}

void Chart::add_legend() {
  if (drawing_.legend.empty()) return;
  auto* legend = new QCPLegend;
  auto& row = dynamic_cast<QCPLayoutGrid&>(*plot_->plotLayout()->element(0, 0));
  row.addElement(0, 0, legend);
  // It takes the width that the legend does not need.
  row.addElement(0, 1, new QCPLayoutElement(plot_));
  row.setColumnStretchFactor(0, 1e-3);
  legend->setLayer("legend");
  legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
  legend->setBrush(Qt::NoBrush);
  legend->setBorderPen(Qt::NoPen);
  legend->setFont(plot_->font());
  legend->setTextColor(ink);
  legend->setIconTextPadding(4);
  legend->setColumnSpacing(12);
  legend->setMargins({8, 2, 0, 0});
  const bool has_lines = std::ranges::any_of(
      drawing_.legend, [](const LegendEntry& entry) { return entry.line != Qt::NoPen; });
  legend->setIconSize(has_lines ? 22 : 12, 14);
  QCPAxis* x = plot_->axisRect()->axis(QCPAxis::atBottom);
  QCPAxis* y = plot_->axisRect()->axis(QCPAxis::atLeft);
  for (const LegendEntry& entry : drawing_.legend) {
    QCPAbstractPlottable* key = nullptr;
    if (entry.line == Qt::NoPen) {
      key = new QCPBars(x, y);
      key->setBrush(entry.colour);
    } else {
      key = new QCPGraph(x, y);
    }
    key->setPen(QPen(entry.colour, 1.6, entry.line));
    key->setName(entry.name);
    key->addToLegend(legend);
  }
}

void Chart::fade() {
  if (graphicsEffect() != nullptr) return;
  auto* effect = new QGraphicsOpacityEffect;
  effect->setOpacity(0.35);
  setGraphicsEffect(effect);
}

QPoint Chart::pixel_of(std::size_t panel, QPointF place) const {
  return pixel_in(*plot_->axisRect(static_cast<int>(panel)), place).toPoint();
}

const Bar* Chart::bar_at(QPoint pixel) const {
  for (int i = 0; i < plot_->axisRectCount(); ++i) {
    const QCPAxisRect& rect = *plot_->axisRect(i);
    if (!rect.rect().contains(pixel)) continue;
    const std::vector<Bar>& bars = drawing_.panels.at(i).bars;
    // The one on top, or else one that is too thin to hit.
    for (const double slack : {0., 3.}) {
      const auto found = std::find_if(bars.rbegin(), bars.rend(), [&](const Bar& bar) {
        return pixels_in(rect, bar.area).adjusted(-slack, 0, slack, 0).contains(pixel);
      });
      if (found != bars.rend()) return &*found;
    }
  }
  return nullptr;
}

QString Chart::tip_at(QPoint pixel) const {
  if (const Bar* bar = bar_at(pixel)) return bar->tip;
  QString tip;
  int nearest = 16;
  for (std::size_t i = 0; i < drawing_.panels.size(); ++i) {
    for (const Curve& curve : drawing_.panels[i].curves) {
      for (const Dot& dot : curve.dots) {
        const int distance = (pixel_of(i, dot.place) - pixel).manhattanLength();
        if (distance < nearest) std::tie(nearest, tip) = std::pair(distance, dot.tip);
      }
    }
  }
  return tip;
}

void Chart::paint(QCPPainter& painter, QSize size) const {
  plot_->toPainter(&painter, size.width(), size.height());
}

}  // namespace warplight
