#pragma once

#include "render/frame.h"
#include "ui/background.h"
#include "ui/inspect/tone_chart.h"

class QLabel;

namespace warplight {

/// The histogram, and how the photograph was taken.
class MeterPanel : public QWidget {
 public:
  MeterPanel();

  [[nodiscard]] ToneChart& tone_chart() const { return *tone_chart_; }
  void show_frame(const Frame& frame);

 private:
  void show_source(const Image& source);

  ToneChart* tone_chart_;
  QLabel* gear_;
  QLabel* exposure_;
  std::weak_ptr<std::byte> counted_source_;
  Background counting_;
};

}  // namespace warplight
