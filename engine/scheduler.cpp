#include "engine/scheduler.h"

#include "cpu/cpu_backend.h"
#include "engine/cutting.h"
#include "engine/on_exit.h"
#include "kernels/device.h"

namespace warplight {
namespace {

/// The rest is for the driver, the display and other programs.
std::size_t most_of(std::size_t free) { return free == no_limit ? free : free / 8 * 7; }

}  // namespace

std::string dropped_notice(const Worker& worker, const Error& error) {
  return concat("device ", worker.card,
                " was dropped, and the others took its work: ", error.what());
}

/// The pieces of one job that are still to do, and what the done ones gave.
class Scheduler::Sweep {
 public:
  Sweep(const Job& job, const std::vector<Rect>& pieces, bool may_cut, bool timed,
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
  Timeline timeline() {
    Timeline all;
    int strip = 0;
    for (auto& [place, timeline] : timelines_) {
      for (Span& span : timeline.spans) span.strip = strip;
      all.append(timeline);
      ++strip;
    }
    return all;
  }

  /// Why lanes gave up: for want of memory, or because their workers failed.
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

std::optional<Rect> Scheduler::Sweep::take(const Lane& lane) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty() || stop_.stop_requested() || abandoned_ || failures.contains(lane.member))
    return std::nullopt;
  const Rect piece = waiting_.front();
  waiting_.pop_front();
  return piece;
}

void Scheduler::Sweep::put_back(Rect piece) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_front(piece);
}

void Scheduler::Sweep::compute(Workspace& workspace, Rect piece, int number) {
  Counts counts(job_.count_size);
  Timeline timeline =
      counts.empty() ? workspace.render_ahead(job_.plan, job_.target.part(piece), stop_)
                     : workspace.render(job_.plan, Target::counting(piece, counts.data()), stop_);
  for (Span& span : timeline.spans) span.lane += span.lane == host_lane ? 0 : number;
  const std::scoped_lock lock(mutex_);
  timelines_[{piece.y, piece.x}] = std::move(timeline);
  for (std::size_t i = 0; i < counts.size(); ++i) job_.target.counts[i] += counts[i];
}

void Scheduler::Sweep::work_through(const Lane& lane, int number, Held& held) {
  Workspace& workspace = **lane.workspace;
  Backend& backend = workspace.backend();
  std::optional<Rect>& piece = held.current;
  const auto halve = [&] {
    if (!may_cut_ || piece->size().area() == 1) return false;
    const auto [first, second] = halves(job_.plan, *piece);
    put_back(second);
    piece = first;
    return true;
  };
  for (piece = take(lane); piece;) {
    const std::size_t bytes = footprint(backend, job_.plan, *piece);
    if (bytes > lane.limit && halve()) continue;
    // Idle buffers of the wrong sizes must not be what stops a piece that cannot be cut.
    if (!may_cut_ && bytes > lane.limit / 4) backend.trim();
    try {
      compute(workspace, *piece, number);
      // Writing a piece twice does no harm, but counting it twice would.
      if (job_.count_size == 0) held.in_flight = piece;
      piece = take(lane);
    } catch (const OutOfMemory&) {
      held.in_flight.reset();
      backend.trim();
      if (!halve()) throw;
    }
  }
  workspace.finish();
}

void Scheduler::Sweep::serve(const Lane& lane, int number) {
  std::optional<Workspace>& workspace = *lane.workspace;
  Held held;
  const auto give_up = [&](auto record) {
    for (const std::optional<Rect>& piece : {held.current, held.in_flight}) {
      if (piece) put_back(*piece);
    }
    const std::scoped_lock lock(mutex_);
    record();
  };
  try {
    if (!workspace) workspace.emplace(lane.member->open(), Workspace::Keep::nothing);
    Backend& backend = workspace->backend();
    backend.enter(lane.threads);
    backend.set_timed(timed_);
    backend.set_limit(lane.limit);
    workspace->set_source(job_.source);
    work_through(lane, number, held);
  } catch (const OutOfMemory& error) {
    give_up([&] { cramped = error; });
  } catch (const Error& error) {
    give_up([&] {
      abandoned_ |= error.fault() != Fault::backend;
      failures.try_emplace(lane.member, error);
    });
    if (error.fault() != Fault::backend) throw;
  } catch (...) {
    give_up([&] { abandoned_ = true; });
    throw;
  }
}

Scheduler::Scheduler(const std::vector<Worker>& workers) {
  for (const Worker& worker : workers) members_.push_back({worker, {}});
  std::vector<std::optional<Error>> errors(members_.size());
  threads_.run(members_.size(), [&](std::size_t i) {
    Member& member = members_[i];
    try {
      Workspace& lane =
          *member.lanes.emplace_back(std::in_place, member.open(), Workspace::Keep::nothing);
      if (member.budget == 0) member.budget = most_of(lane.backend().free_bytes());
      lane.backend().set_limit(member.budget);
    } catch (const Error& error) {
      errors[i] = error;
    }
  });
  for (std::size_t i = members_.size(); i-- > 0;) {
    if (errors[i]) drop(members_[i], *errors[i]);
  }
  std::ranges::sort(members_, std::greater(), [](const Member& member) {
    return std::tuple(!member.failed, member.budget, -member.card);
  });
}

void Scheduler::drop(Member& member, const Error& error) {
  if (working_count() == 1) throw Error(error);
  member.failed = true;
  member.lanes.clear();
  notices_.push_back(dropped_notice(member, error));
}

Scheduler::Member& Scheduler::first_working() {
  return *std::ranges::find(members_, false, &Member::failed);
}

Backend& Scheduler::backend() { return first_working().lanes.front()->backend(); }

std::size_t Scheduler::working_count() const {
  return std::ranges::count(members_, false, &Member::failed);
}

void Scheduler::trim() {
  for (Member& member : members_) {
    for (std::optional<Workspace>& workspace : member.lanes) {
      if (workspace) workspace->release();
    }
  }
}

bool Scheduler::fits_whole(const Job& job) {
  return footprint(backend(), job.plan, job.target.region()) <= first_working().budget;
}

int Scheduler::lanes_wanted(const Job& job) {
  backend().enter(1);
  // Up to four lanes mostly wait for the bus. Any more each keep a core busy with staging.
  return std::min(backend().lanes_wanted(job.source.rows(), job.target.rows),
                  std::max(cpu_threads(), 4));
}

std::vector<Scheduler::Lane> Scheduler::lanes_for(const Job& job, Rect sample, std::size_t pieces) {
  const std::size_t wanted = lanes_wanted(job);
  // Twice the piece leaves room for scratch, and for buffers that are a little too large.
  const std::size_t lane_bytes = 2 * footprint(backend(), job.plan, sample) + 1;
  std::vector<Lane> lanes;
  for (std::size_t rank = 0; rank < wanted; ++rank) {
    for (Member& member : members_) {
      const auto on_card = [&](const Lane& lane) { return lane.member->card == member.card; };
      const std::size_t neighbours = std::ranges::count_if(lanes, on_card);
      const bool useful =
          rank == 0 || (std::cmp_less(rank, member.most_threads) &&
                        lanes.size() < std::max<std::size_t>(wanted, 4 * members_.size()) &&
                        neighbours < member.budget / lane_bytes);
      if (member.failed || !useful || lanes.size() == pieces) continue;
      if (member.lanes.size() == rank) member.lanes.emplace_back();
      lanes.push_back({&member, &member.lanes[rank], 0, 0});
    }
  }
  return lanes;
}

void Scheduler::share_budgets(std::vector<Lane>& lanes) {
  for (Lane& lane : lanes) {
    const auto on_card = [&](const Lane& other) { return other.member->card == lane.member->card; };
    lane.limit = lane.member->budget / std::ranges::count_if(lanes, on_card);
    lane.threads = std::max(
        std::min(cpu_threads(), lane.member->most_threads) / static_cast<int>(lanes.size()), 1);
  }
  // Every lane that must shrink does so before any other grows.
  for (Member& member : members_) {
    for (std::optional<Workspace>& workspace : member.lanes) {
      if (!workspace || member.failed) continue;
      const auto lane = std::ranges::find(lanes, &workspace, &Lane::workspace);
      workspace->backend().set_limit(lane == lanes.end() ? 0 : lane->limit);
    }
  }
}

Timeline Scheduler::run(const Job& job, const std::vector<Rect>& pieces, bool may_cut,
                        const std::stop_token& stop) {
  // No lane holds on to the source, so its memory can be freed or used again.
  const OnExit forgetting([&] {
    for (Member& member : members_) {
      for (std::optional<Workspace>& workspace : member.lanes) {
        if (workspace) workspace->set_source({});
      }
    }
  });
  Sweep sweep(job, pieces, may_cut, timed_, stop);
  while (!sweep.done()) {
    throw_if_stopped(stop);
    // What a share of the budget could not hold gets all of it.
    const bool alone = std::exchange(sweep.cramped, std::nullopt).has_value();
    std::vector<Lane> lanes = lanes_for(job, pieces[pieces.size() / 2], alone ? 1 : pieces.size());
    share_budgets(lanes);
    threads_.run(lanes.size(), [&](std::size_t i) { sweep.serve(lanes[i], static_cast<int>(i)); });

    for (const auto& [member, error] : std::exchange(sweep.failures, {})) drop(*member, error);
    if (sweep.cramped && lanes.size() == 1) throw OutOfMemory(*sweep.cramped);
  }
  return sweep.timeline();
}

Timeline Scheduler::run_split(const Job& job, int strips, const std::stop_token& stop) {
  const Rect region = job.target.region();
  if (strips == 0) {
    const bool overlaps = backend().kind() == BackendKind::cuda && first_working().most_threads > 1;
    const int lanes = std::min(lanes_wanted(job), first_working().most_threads);
    strips = std::max(
        overlaps ? suitable_strips(job.plan, region, lanes, is_pinned(job.source.rows())) : 1,
        static_cast<int>(working_count()));
  }
  try {
    return run(
        job,
        pieces_to_share(backend(), job.plan, strips_of(region, strips), first_working().budget),
        true, stop);
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(concat("the chain does not fit even a pixel at a time: ", error.what()));
  }
}

Timeline Scheduler::run_whole(const Job& job, const std::stop_token& stop) {
  const auto too_large = [&](std::string_view room) {
    const Pass& pass = *std::ranges::find_if(job.plan.passes, &Pass::sees_whole_image);
    return OutOfMemory(concat("step ", pass.stages.front().step + 1, " (", pass.name(),
                              ") cannot be split, and needs ",
                              megabytes_text(footprint(backend(), job.plan, job.target.region())),
                              " of GPU memory for ", to_text(pass.input().size), "; ", room));
  };
  if (!fits_whole(job)) {
    throw too_large(concat("it has ", first_working().budget / megabyte,
                           " MB, so raise --gpu-memory or use --backend cpu"));
  }
  try {
    return run(job, {job.target.region()}, false, stop);
  } catch (const OutOfMemory& error) {
    throw too_large(error.what());
  }
}

}  // namespace warplight
