#include "engine/run/backlog.h"

#include "engine/run/cutting.h"

namespace warplight {

Timeline Scheduler::Backlog::timeline() {
  Timeline all;
  int strip = 0;
  for (auto& [place, timeline] : timelines_) {
    for (Span& span : timeline.spans) span.strip = strip;
    all.append(timeline);
    ++strip;
  }
  return all;
}

std::optional<Rect> Scheduler::Backlog::take(const Lane& lane) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty() || stop_.stop_requested() || abandoned_ || failures.contains(lane.member))
    return std::nullopt;
  const Rect piece = waiting_.front();
  waiting_.pop_front();
  return piece;
}

void Scheduler::Backlog::put_back(Rect piece) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_front(piece);
}

void Scheduler::Backlog::compute(Workspace& workspace, Rect piece, int number) {
  Counts counts(job_.counts.size);
  Timeline timeline =
      counts.empty() ? workspace.render_ahead(job_.plan, job_.target.part(piece), stop_)
                     : workspace.render(job_.plan, Target::counting(piece, counts.data()), stop_);
  for (Span& span : timeline.spans) span.track += span.track == host_track ? 0 : number;
  const std::scoped_lock lock(mutex_);
  timelines_[{piece.y, piece.x}] = std::move(timeline);
  job_.counts.merge(counts, job_.target.counts);
}

void Scheduler::Backlog::work_through(const Lane& lane, int number, Held& held) {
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
  std::optional<Rect> last_refused;
  for (piece = take(lane); piece;) {
    const std::size_t bytes = footprint(backend, job_.plan, *piece);
    if (bytes > lane.limit && halve()) continue;
    // Idle buffers of the wrong sizes must not be what stops a piece that cannot be cut.
    if (!may_cut_ && bytes > lane.limit / 4) backend.trim();
    try {
      compute(workspace, *piece, number);
      // Writing a piece twice does no harm, but counting it twice would.
      if (job_.counts.size == 0) held.in_flight = piece;
      piece = take(lane);
    } catch (const OutOfMemory&) {
      held.in_flight.reset();
      backend.trim();
      if (halve()) continue;
      // A single pixel gets one more try, now that the last piece's buffers have gone.
      if (!may_cut_ || std::exchange(last_refused, piece) == piece) throw;
    }
  }
  workspace.finish();
}

void Scheduler::Backlog::serve(const Lane& lane, int number) {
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
      abandoned_ |= error.blame() != Blame::backend;
      failures.try_emplace(lane.member, error);
    });
    if (error.blame() != Blame::backend) throw;
  } catch (...) {
    give_up([&] { abandoned_ = true; });
    throw;
  }
}

}  // namespace warplight
