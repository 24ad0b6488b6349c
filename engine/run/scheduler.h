#pragma once

#include <deque>
#include <functional>

#include "core/plan/counts.h"
#include "engine/run/threads.h"
#include "engine/run/workspace.h"

namespace warplight {

/// A device that work is shared out to. Two on one card share nothing but its budget.
struct Processor {
  /// Makes one of its lanes, each a backend with a stream and buffers of its own.
  std::function<std::unique_ptr<Backend>()> open;
  int card = 0;
  /// For the whole card. 0 takes most of what is free.
  std::size_t budget = 0;
  /// As lanes, or staging for one. Each takes a few milliseconds to start.
  int most_threads = 16;
};

std::string dropped_notice(const Processor& processor, const Error& error);

/// Gives the pieces of a job to whichever lane is free. A lane is a thread that uploads, computes
/// and downloads one piece after another, with up to two under way, so lanes overlap all three.
///
/// A piece that does not fit its lane's share of the budget is halved. A processor that fails is
/// dropped, and the others take its pieces. The scheduler serves one thread at a time.
class Scheduler {
 public:
  /// A plan, and the part of its result that is wanted. Where that is a counting target, every
  /// piece's `counts` are merged into it.
  struct Job {
    const Image& source;
    const Plan& plan;
    Target target;
    CountLayout counts = {};
  };

  /// Opens one lane of each processor, and drops those that do not open.
  explicit Scheduler(const std::vector<Processor>& processors);

  /// A lane of the roomiest processor that has not failed.
  [[nodiscard]] Backend& backend();
  [[nodiscard]] std::size_t working_count() const;
  [[nodiscard]] std::size_t budget() const { return members_.front().budget; }
  [[nodiscard]] bool fits_whole(const Plan& plan, Rect region, std::size_t more_bytes = 0);

  /// As for a backend, but it starts switched off.
  void set_timed(bool timed) { timed_ = timed; }

  void trim();

  /// Starts from `strips` strips, or with 0 from as many as suit. No pass may see the whole image.
  Timeline run_split(const Job& job, int strips, const std::stop_token& stop);
  /// In one piece, with all of a card's budget. Nothing if it does not fit.
  std::optional<Timeline> run_whole(const Job& job, const std::stop_token& stop);

  /// Lends `work` the roomiest processor's first lane, with all of its budget. It returns false if
  /// that ran out of memory, or failed and was dropped.
  bool with_one_lane(const std::function<void(Workspace&)>& work);

  /// A line for each processor that has been dropped since the last call.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  struct Member : Processor {
    std::deque<std::optional<Workspace>> lanes;
    bool failed = false;
  };
  /// A lane at work, with its share of the memory and of the cores.
  struct Lane {
    Member* member;
    std::optional<Workspace>* workspace;
    std::size_t limit;
    int threads;
  };
  class Backlog;

  Member& first_working();
  /// The last processor's failure is thrown.
  void drop(Member& member, const Error& error);
  int lanes_wanted(const Job& job);
  /// The lanes that can usefully share `pieces` pieces like `sample`.
  std::vector<Lane> lanes_for(const Job& job, Rect sample, std::size_t pieces);
  /// Sets limits so that the lanes on each card keep its budget together, and empties the others.
  void share_budgets(std::vector<Lane>& lanes);
  Timeline run(const Job& job, const std::vector<Rect>& pieces, bool may_cut,
               const std::stop_token& stop);

  /// The largest budget comes first, and gets the work that cannot be shared.
  std::deque<Member> members_;
  std::vector<std::string> notices_;
  bool timed_ = false;
  Threads threads_;
};

}  // namespace warplight
