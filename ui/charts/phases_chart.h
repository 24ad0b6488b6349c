#pragma once

#include <QWidget>
#include <array>
#include <vector>

#include "core/timeline.h"

class QCustomPlot;

namespace warplight {

struct Profile;

struct PhaseBar {
  QString name;
  std::array<double, span_kind_names.size()> phase_ms{};  ///< By SpanKind.
  double total_ms = 0;  ///< Measured as a whole, not added up from the phases.
};

/// One stacked bar for each way of running the chain, on one linear axis. A GPU's bar can be too
/// short to see beside a CPU's, so every figure is also printed.
class PhasesChart : public QWidget {
 public:
  PhasesChart();

  /// From the top down.
  [[nodiscard]] const std::vector<PhaseBar>& bars() const { return bars_; }

  void show_profile(const Profile& profile);
  /// Marks the figures as those of an earlier edit, until the next profile.
  void fade();

 private:
  void draw();
  void draw_phases();
  void draw_totals();
  [[nodiscard]] QColor ink() const;

  QCustomPlot* plot_;
  std::vector<PhaseBar> bars_;
  bool faded_ = false;
};

}  // namespace warplight
