#pragma once

#include <QWidget>

#include "engine/comparison/discrepancy.h"

namespace warplight {

/// The histogram of errors: a row for each bin that holds a pixel, on a logarithmic scale.
class ErrorBars : public QWidget {
 public:
  ErrorBars();

  void show_errors(const Discrepancy& difference);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Row {
    QString name;
    std::int64_t pixels;
    double length;  ///< 1 is every pixel.
    QColor colour;
  };

  std::vector<Row> rows_;
};

}  // namespace warplight
