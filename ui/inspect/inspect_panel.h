#pragma once

#include "ui/background.h"
#include "ui/inspect/comparison_panel.h"
#include "ui/inspect/pixel_panel.h"
#include "ui/inspect/tone_chart.h"

namespace warplight {

/// The histogram, the probed pixel, the comparison and the image's facts, in a column.
class InspectPanel : public QWidget {
 public:
  InspectPanel(Canvas& canvas, Comparer& comparer);

  [[nodiscard]] ToneChart& tone_chart() const { return *tone_chart_; }
  [[nodiscard]] ComparisonPanel& comparison() const { return *comparison_; }
  [[nodiscard]] QSize sizeHint() const override { return {290, 400}; }

  void show_frame(const Frame& frame);

 private:
  void count_blown_in(const Image& source);

  ToneChart* tone_chart_;
  ComparisonPanel* comparison_;
  QLabel* facts_;
  std::weak_ptr<std::byte> counted_source_;
  Background counting_;
};

}  // namespace warplight
