#pragma once

#include <QMenu>

namespace warplight {

class Profiler;
class ProfilerPanel;

/// Measuring, and a profile's files.
class ProfileMenu : public QMenu {
  Q_OBJECT

 public:
  /// The chart is of the view on show, as .png or .pdf.
  enum class Form { profile, table, trace, chart };

  ProfileMenu(Profiler& profiler, ProfilerPanel& panel, QWidget* parent);

  void open(const QString& path);
  void save(const QString& path, Form form);

 signals:
  void saved(const QString& path);
  void failed(const QString& message);

 private:
  Profiler& profiler_;
  ProfilerPanel& panel_;
};

}  // namespace warplight
