#pragma once

#include <QStatusBar>

class QLabel;

namespace warplight {

struct Frame;
struct FrameTime;

/// What is rendering, by which path and why, and what the last edit cost.
class StatusBar : public QStatusBar {
 public:
  StatusBar();

  void show_frame(const Frame& frame);
  void show_latency(const FrameTime& time);
  void show_zoom(double zoom);

 private:
  QLabel* route_;
  QLabel* reason_;
  QLabel* picture_;
  QLabel* latency_;
  QLabel* zoom_;
};

}  // namespace warplight
