#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <mutex>
#include <stop_token>

namespace warplight {

/// Runs jobs off the window's thread, one at a time and in order. A job that has been stopped is
/// never heard from again. Destroying it stops them, and waits.
class Background : public QObject {
 public:
  /// What a job is given.
  struct Task {
    std::stop_token stop;
    QObject* home;

    /// Runs `news` on the window's thread, unless the job has been stopped by then.
    void report(std::function<void()> news) const;
  };
  using Job = std::function<void(const Task&)>;
  using OnFailure = std::function<void(const QString& cause)>;
  /// Jobs of all that share one take turns, so that none disturbs another's timing.
  using Turns = std::timed_mutex;

  explicit Background(Turns* turns = nullptr);
  ~Background() override { stop(); }

  /// `on_failure` is called on the window's thread, if the job throws.
  void queue(Job job, OnFailure on_failure = {});
  /// Stops the job that runs, and those that wait.
  void stop();
  void wait() { pool_.waitForDone(); }

 private:
  void run(const Job& job, const Task& task) const;

  Turns* turns_;
  std::stop_source stop_;
  QThreadPool pool_;
};

}  // namespace warplight
