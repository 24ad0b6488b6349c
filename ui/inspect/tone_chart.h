#pragma once

#include <QWidget>

#include "core/image/tone_counts.h"

namespace warplight {

/// The result's histogram, with warnings of clipping beneath it.
class ToneChart : public QWidget {
  Q_OBJECT

 public:
  ToneChart();

  [[nodiscard]] const ToneCounts& tones() const { return tones_; }
  /// `estimated` counts are of a reduced picture.
  void show_tones(const ToneCounts& tones, bool colour, bool estimated);

 signals:
  void clicked();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* /*event*/) override { emit clicked(); }

 private:
  /// Empty if no pixel is clipped in that way.
  [[nodiscard]] QString warning(ToneCounts::Slot slot) const;
  [[nodiscard]] QImage columns(QSize size) const;

  ToneCounts tones_;
  bool colour_ = true;
  bool estimated_ = false;
};

}  // namespace warplight
