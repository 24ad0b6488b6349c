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

  /// The share of the source's pixels that are blown, which no edit brings back.
  void show_blown_in_source(double share);

 signals:
  void clicked();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* /*event*/) override { emit clicked(); }

 private:
  /// Empty if no pixel is clipped in that way.
  [[nodiscard]] QString warning(ToneCounts::Slot slot) const;
  [[nodiscard]] QImage columns(QSize size) const;

  void describe();

  QString in_source_;
  ToneCounts tones_;
  bool colour_ = true;
  bool estimated_ = false;
};

}  // namespace warplight
