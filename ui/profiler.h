#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <stop_token>

#include "engine/backends.h"
#include "render/frame.h"

namespace warplight {

struct Profile;
enum class Fusion;

/// Profiles the frame on screen once edits have settled, on a thread of its own.
class Profiler : public QObject {
  Q_OBJECT

 public:
  Profiler(BackendChoice backend, Fusion fusion);
  ~Profiler() override;

  void schedule(const Frame& frame);
  /// Stops the measurement that is due or running. Its result is never reported.
  void cancel();

 signals:
  void outdated();
  void started();
  void finished(const warplight::Profile& profile);
  void failed(const QString& message);

 private:
  void start();

  BackendChoice backend_;
  Fusion fusion_;
  Edit edit_;
  int device_ = 0;
  QTimer settling_;
  std::stop_source stop_;
  QThreadPool pool_;
};

}  // namespace warplight
