#pragma once

#include <QObject>
#include <QStringList>
#include <QThreadPool>
#include <functional>

#include "render/frame.h"

namespace warplight {

/// Opens and exports images off the window's thread, one at a time and in the order asked.
/// Destroying it waits for them, so closing the window does not lose an export.
class FileJobs : public QObject {
  Q_OBJECT

 public:
  explicit FileJobs(const Processing& processing);

  void open(const QString& path);
  /// Renders at full size, with a backend of its own that is chosen as the renderer's is.
  void export_to(const QString& path, const Image& source, const Chain& chain, int device);

 signals:
  void opened(const warplight::Image& image, const QString& path);
  void exported(const QString& path, const QStringList& notices);
  void failed(const QString& message);

 private:
  /// What a job leaves to be run on the window's thread.
  using Report = std::function<void()>;

  /// `on_failure` goes before the cause, if the job throws.
  void start(const QString& on_failure, std::function<Report()> job);

  Processing processing_;
  QThreadPool pool_;
};

}  // namespace warplight
