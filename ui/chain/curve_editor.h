#pragma once

#include <optional>

#include "ui/chain/parameter_editor.h"

namespace warplight {

/// A curve through points that are added, dragged and removed, over the histogram of its input.
class CurveEditor final : public ParameterEditor {
 public:
  explicit CurveEditor(const Parameter& parameter);

  void show_value(const Value& value) override;
  [[nodiscard]] bool wants_histogram() const override { return true; }
  void show_histogram(const Histogram& histogram) override;

  [[nodiscard]] const Histogram& histogram() const { return histogram_; }
  /// Where a pair of input and output is drawn.
  [[nodiscard]] QPointF position_of(QPointF levels) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QRectF plot() const;
  [[nodiscard]] QPointF levels_at(QPointF position) const;
  [[nodiscard]] QPointF point(int index) const;
  [[nodiscard]] double whole(double level) const;
  [[nodiscard]] std::optional<int> point_near(QPointF position) const;

  void add_point(QPointF levels);
  void move_selected(QPointF levels);
  void remove_selected();
  void report();

  void paint_histogram(QPainter& painter) const;
  void paint_guides(QPainter& painter) const;
  void paint_curve(QPainter& painter) const;
  void paint_points(QPainter& painter) const;

  const Parameter& parameter_;
  Grid points_;
  Histogram histogram_;
  std::optional<int> selected_;
  /// During a drag, the way from the cursor to the point, so that grabbing one does not move it.
  std::optional<QPointF> grip_;
};

}  // namespace warplight
