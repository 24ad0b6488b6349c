#include "ui/background.h"

#include "core/error.h"

namespace warplight {

void Background::Task::report(std::function<void()> news) const {
  // The token is read on the window's thread, where an edit may overtake a finished result.
  QMetaObject::invokeMethod(home, [token = stop, news = std::move(news)] {
    if (!token.stop_requested()) news();
  });
}

Background::Background(Turns* turns) : turns_(turns) { pool_.setMaxThreadCount(1); }

void Background::stop() { std::exchange(stop_, {}).request_stop(); }

void Background::queue(Job job, OnFailure on_failure) {
  pool_.start([this, job = std::move(job), on_failure = std::move(on_failure),
               task = Task{stop_.get_token(), this}] {
    const auto fail = [&](const QString& cause) {
      if (on_failure) task.report([on_failure, cause] { on_failure(cause); });
    };
    try {
      run(job, task);
    } catch (const std::bad_alloc&) {
      fail("there is not enough memory for this image");
    } catch (const std::exception& error) {
      fail(error.what());
    }
  });
}

void Background::run(const Job& job, const Task& task) const {
  std::unique_lock<Turns> turn;
  while (turns_ != nullptr && !turn && !task.stop.stop_requested()) {
    turn = std::unique_lock(*turns_, std::chrono::milliseconds(10));
  }
  if (!task.stop.stop_requested()) job(task);
}

}  // namespace warplight
