#pragma once

#include <QMenu>

namespace warplight {

class Profiler;
class ProfilerPanel;

/// Measuring, and a profile's files.
class ProfileMenu : public QMenu {
  Q_OBJECT

 public:
  ProfileMenu(Profiler& profiler, ProfilerPanel& panel, QWidget* parent);

  void open(const QString& path);
  /// The name picks the form: .trace.json, .json, .csv, or the view on show as .png or .pdf.
  void save(const QString& path);

 signals:
  void saved(const QString& path);
  void failed(const QString& message);

 private:
  Profiler& profiler_;
  ProfilerPanel& panel_;
};

}  // namespace warplight
