#pragma once

#include <map>
#include <mutex>

#include "engine/run/scheduler.h"

namespace warplight {

/// The pieces of one job that are still to do, and what the done ones gave.
class Scheduler::Backlog {
 public:
  Backlog(const Job& job, const std::vector<Rect>& pieces, bool may_cut, bool timed,
          std::stop_token stop)
      : job_(job),
        waiting_(pieces.begin(), pieces.end()),
        may_cut_(may_cut),
        timed_(timed),
        stop_(std::move(stop)) {}

  [[nodiscard]] bool done() const { return waiting_.empty(); }
  /// Takes pieces until there are none, or until this lane can do no more.
  void serve(const Lane& lane, int number);

  /// In the order of the pieces, whichever lanes did them.
  Timeline timeline();

  /// Why lanes gave up: for want of memory, or because their processors failed.
  std::optional<OutOfMemory> cramped;
  std::map<Member*, Error> failures;

 private:
  /// The pieces that a lane has taken and that are not yet done.
  struct Held {
    std::optional<Rect> current;
    std::optional<Rect> in_flight;
  };

  void work_through(const Lane& lane, int number, Held& held);
  std::optional<Rect> take(const Lane& lane);
  void put_back(Rect piece);
  void compute(Workspace& workspace, Rect piece, int number);

  const Job& job_;
  std::mutex mutex_;
  std::deque<Rect> waiting_;
  std::map<std::pair<int, int>, Timeline> timelines_;
  bool may_cut_;
  bool timed_;
  bool abandoned_ = false;
  std::stop_token stop_;
};

}  // namespace warplight
