#pragma once

#include <QWidget>

#include "ui/charts/drawing.h"

class QCPPainter;
class QCustomPlot;

namespace warplight {

/// Shows a Drawing with QCustomPlot, with tooltips, picking and zoom.
class Chart : public QWidget {
  Q_OBJECT

 public:
  Chart();

  [[nodiscard]] const Drawing& drawing() const { return drawing_; }
  void draw(Drawing drawing);
  /// Marks the figures as those of an earlier edit, until the next drawing.
  void fade();

  /// Where a place in a panel's units lies in this widget.
  [[nodiscard]] QPoint pixel_of(std::size_t panel, QPointF place) const;
  /// For a file.
  void paint(QCPPainter& painter, QSize size) const;

 signals:
  void picked(int step);

 private:
  [[nodiscard]] const Bar* bar_at(QPoint pixel) const;
  [[nodiscard]] QString tip_at(QPoint pixel) const;
  void add_panel(const Panel& panel, int column);
  void add_legend();

  QCustomPlot* plot_;
  Drawing drawing_;
};

}  // namespace warplight
