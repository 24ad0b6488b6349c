#pragma once

#include <QColor>
#include <QRectF>
#include <QStringList>
#include <vector>

// What a chart shows, as plain values in the axes' own units. No text here is markup.
namespace warplight {

struct ChartAxis {
  QString label = {};
  double low = 0;
  double high = 1;
  bool logarithmic = false;

  /// Whole decades from below `least`, with room for a label past `most`.
  static ChartAxis decades(QString label, double least, double most, double room = 6);
};

struct Bar {
  QRectF area;
  QColor colour;
  QString tip = {};
  QString inside = {};  ///< Left out where it does not fit.
  QString after = {};
  int step = -1;  ///< That a click on it picks.

  /// Across a row of a panel that has rows.
  static QRectF in_row(double row, double from, double to) {
    return {from, row - 0.39, to - from, 0.78};
  }
};

struct Dot {
  QPointF place;
  QString tip;
};

struct Curve {
  QColor colour;
  Qt::PenStyle style = Qt::SolidLine;
  std::vector<Dot> dots = {};
};

/// An upright line.
struct Marker {
  double x = 0;
  QString text;
};

struct Panel {
  ChartAxis x = {};
  ChartAxis y = {};
  /// Stand for `y`, from the top down. An empty name leaves its row without one.
  QStringList rows = {};
  std::vector<Bar> bars = {};
  std::vector<Curve> curves = {};
  std::vector<Marker> markers = {};
  double width = 1;  ///< Against its neighbours'.
  bool zooms = false;
  bool bare = false;  ///< It has no axes to see, only its bars' text.
};

struct LegendEntry {
  QString name;
  QColor colour;
  Qt::PenStyle line = Qt::NoPen;  ///< Of a curve; a bar has none.

  bool operator==(const LegendEntry&) const = default;
};

struct Drawing {
  std::vector<Panel> panels = {};  ///< Side by side.
  std::vector<LegendEntry> legend = {};
  QString caption = {};  ///< Above the panels, or in their place.

  /// Returns the colour.
  QColor explain(const QString& name, QColor colour, Qt::PenStyle line = Qt::NoPen);
};

}  // namespace warplight
