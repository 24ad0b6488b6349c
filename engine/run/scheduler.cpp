#include "engine/run/scheduler.h"

#include "core/on_exit.h"
#include "cpu/cpu_backend.h"
#include "engine/run/backlog.h"
#include "engine/run/cutting.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

/// The rest is for the driver, the display and other programs.
std::size_t most_of(std::size_t free) { return free == no_limit ? free : free / 8 * 7; }

}  // namespace

std::string dropped_notice(const Processor& processor, const Error& error) {
  return concat("device ", processor.card,
                " was dropped, and the others took its work: ", error.what());
}

Scheduler::Scheduler(const std::vector<Processor>& processors) {
  for (const Processor& processor : processors) members_.push_back({processor, {}});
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

bool Scheduler::fits_whole(const Plan& plan, Rect region, std::size_t more_bytes) {
  return footprint(backend(), plan, region) + more_bytes <= first_working().budget;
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
  Backlog backlog(job, pieces, may_cut, timed_, stop);
  while (!backlog.done()) {
    throw_if_stopped(stop);
    // What a share of the budget could not hold gets all of it.
    const bool alone = std::exchange(backlog.cramped, std::nullopt).has_value();
    std::vector<Lane> lanes = lanes_for(job, pieces[pieces.size() / 2], alone ? 1 : pieces.size());
    share_budgets(lanes);
    threads_.run(lanes.size(),
                 [&](std::size_t i) { backlog.serve(lanes[i], static_cast<int>(i)); });

    for (const auto& [member, error] : std::exchange(backlog.failures, {})) drop(*member, error);
    if (backlog.cramped && lanes.size() == 1) throw OutOfMemory(*backlog.cramped);
  }
  return backlog.timeline();
}

bool Scheduler::with_one_lane(const std::function<void(Workspace&)>& work) {
  Member& member = first_working();
  std::vector<Lane> lanes = {{&member, &member.lanes.front(), 0, 0}};
  share_budgets(lanes);
  Workspace& workspace = *member.lanes.front();
  try {
    const OnExit forgetting([&] { workspace.set_source({}); });
    workspace.backend().enter(lanes.front().threads);
    workspace.backend().set_timed(timed_);
    try {
      work(workspace);
      return true;
    } catch (...) {
      // Nothing may be left reading or writing what the caller is about to free.
      workspace.finish();
      throw;
    }
  } catch (const OutOfMemory&) {
    workspace.release();
  } catch (const Error& error) {
    if (error.blame() != Blame::backend) throw;
    drop(member, error);
  }
  return false;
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

std::optional<Timeline> Scheduler::run_whole(const Job& job, const std::stop_token& stop) try {
  if (!fits_whole(job.plan, job.target.region())) return std::nullopt;
  return run(job, {job.target.region()}, false, stop);
} catch (const OutOfMemory&) {
  return std::nullopt;
}

}  // namespace warplight
