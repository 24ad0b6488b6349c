#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <stop_token>

#include "render/frame.h"

namespace warplight {

struct Profile;

/// Profiles the frame on screen once edits have settled, on a thread of its own.
class Profiler : public QObject {
  Q_OBJECT

 public:
  explicit Profiler(const Processing& processing);
  ~Profiler() override;

  void schedule(const Frame& frame);
  /// Stops the measurement that is due or running. Its result is never reported.
  void cancel();
  /// Says that no measurement will follow the last edit.
  void give_up(const QString& why) { emit failed(why); }

 signals:
  void outdated();
  void started();
  void finished(const warplight::Profile& profile);
  void failed(const QString& message);

 private:
  void start();

  Processing processing_;
  Edit edit_;
  int device_ = 0;
  QTimer settling_;
  std::stop_source stop_;
  QThreadPool pool_;
};

}  // namespace warplight
