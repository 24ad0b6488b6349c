#pragma once

#include "ui/canvas/canvas.h"
#include "ui/inspect/comparison_panel.h"

namespace warplight {

/// The comparison, the probed pixel and the image's facts, in a column.
class InspectPanel : public QWidget {
 public:
  InspectPanel(Canvas& canvas, Comparer& comparer);

  [[nodiscard]] ComparisonPanel& comparison() const { return *comparison_; }
  [[nodiscard]] QSize sizeHint() const override { return {380, 400}; }

  void show_frame(const Frame& frame);

 private:
  ComparisonPanel* comparison_;
  QLabel* facts_;
};

}  // namespace warplight
