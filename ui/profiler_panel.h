#pragma once

#include <QWidget>

class QLabel;

namespace warplight {

class PhasesChart;
class Profiler;
struct Profile;

/// The Phases chart, with the verdict beside it.
class ProfilerPanel : public QWidget {
 public:
  explicit ProfilerPanel(const Profiler& profiler);

  [[nodiscard]] const PhasesChart& chart() const { return *chart_; }
  [[nodiscard]] QSize sizeHint() const override { return {900, 160}; }

  void show_profile(const Profile& profile);

 private:
  void show_outdated(const QString& why);

  PhasesChart* chart_;
  QLabel* verdict_;
  QLabel* notes_;
};

}  // namespace warplight
