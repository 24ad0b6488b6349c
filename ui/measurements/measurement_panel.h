#pragma once

#include <QWidget>

#include "engine/reports/measurements.h"
#include "ui/canvas/canvas.h"
#include "ui/measurements/measurement_model.h"

class QComboBox;
class QLabel;
class QTableView;

namespace warplight {

/// The tables of the steps that measure, under the picture. It shows only while there are some, and
/// marks the chosen row's box on the canvas.
class MeasurementPanel : public QWidget {
 public:
  explicit MeasurementPanel(Canvas& canvas);

  void show_frame(const Frame& frame, const QString& source);
  /// For while the picture is not the chain's result.
  void clear();
  /// Whether the window has room for it.
  void set_room(bool has_room);

 private:
  void show_chosen();
  void mark_row();

  Canvas& canvas_;
  Measured measured_;
  Chain chain_;
  Shape source_;
  bool has_room_ = true;
  MeasurementModel model_;
  QComboBox* steps_;
  QLabel* summary_;
  QTableView* view_;
};

}  // namespace warplight
