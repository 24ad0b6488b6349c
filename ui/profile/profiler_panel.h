#pragma once

#include <QTimer>
#include <QWidget>
#include <deque>

#include "engine/profiling/profile.h"
#include "ui/canvas/frame_time.h"

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTabBar;

namespace warplight {

class Chart;
class Profiler;

/// The six views under their tabs, with the verdict above them.
class ProfilerPanel : public QWidget {
 public:
  explicit ProfilerPanel(Profiler& profiler);

  [[nodiscard]] Chart& chart() const { return *chart_; }
  /// Nothing for Live, which is no view of a profile.
  [[nodiscard]] std::optional<ProfileView> view() const;
  [[nodiscard]] QSize sizeHint() const override { return {900, 600}; }

  void add_frame(const FrameTime& frame);

 private:
  QLayout* make_header();

  void look();
  void fill_choices();
  void show_profile();
  void show_status();
  void draw();

  Profiler& profiler_;
  Chart* chart_;
  QTabBar* tabs_;
  QComboBox* traces_;
  QComboBox* sweeps_;
  QLabel* status_;
  QProgressBar* progress_;
  QPushButton* button_;
  QLabel* verdict_;
  QLabel* warnings_;
  QLabel* notes_;
  std::deque<FrameTime> frames_;
  QTimer live_pace_;
};

}  // namespace warplight
