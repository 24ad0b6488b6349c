#pragma once

#include <QSlider>

namespace warplight {

/// A slider that fills from the position at which it changes nothing. A click takes it to that
/// place, and a double-click asks for the neutral one.
class AmountSlider final : public QSlider {
  Q_OBJECT

 public:
  AmountSlider();

  void set_neutral(int position) { neutral_ = position; }
  /// It is drawn in these colours from left to right, in place of a fill.
  void set_ramp(const std::vector<QRgb>& colours) { ramp_ = colours; }

  [[nodiscard]] QSize sizeHint() const override { return {120, 18}; }
  [[nodiscard]] QSize minimumSizeHint() const override { return {50, 18}; }

 signals:
  void reset_wanted();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* /*event*/) override { grip_.reset(); }
  void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { emit reset_wanted(); }

 private:
  [[nodiscard]] double x_of(int position) const;

  int neutral_ = 0;
  std::vector<QRgb> ramp_;
  /// During a drag, the way from the cursor to the knob, so that grabbing it does not move it.
  std::optional<double> grip_;
};

}  // namespace warplight
