#pragma once

#include <QStatusBar>

class QLabel;

namespace warplight {

struct Frame;
struct FrameTime;

/// What is rendering, by which path and why, and what the last edit cost.
class StatusBar : public QStatusBar {
 public:
  /// `times` leads it.
  explicit StatusBar(QWidget* times);

  /// The processor's name and more of the picture's facts take the place of the times.
  void show_facts(bool facts);

  void show_frame(const Frame& frame);
  void show_latency(const FrameTime& time);
  void show_zoom(double zoom);

 private:
  void show_texts();

  /// Each is in brief, and then in full.
  std::array<QString, 2> route_texts_;
  std::array<QString, 2> picture_texts_;
  QWidget* times_;
  QLabel* route_;
  QLabel* reason_;
  QLabel* picture_;
  QLabel* latency_;
  QLabel* zoom_;
};

}  // namespace warplight
