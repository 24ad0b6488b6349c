#include "engine/run/frame_stream.h"

#include <atomic>

#include "core/on_exit.h"

namespace warplight {
namespace {

/// What the lanes of one run share.
class Relay {
 public:
  Relay(const Plan& plan, const FramePorts& ports, std::stop_token stop)
      : plan_(plan), ports_(ports), stop_(std::move(stop)) {}

  void serve(Workspace& lane) {
    lane.backend().enter(1);
    lane.backend().set_timed(false);
    const OnExit forgetting([&] { let_go(lane); });
    const Image result = lane.backend().allocate_host(plan_.output());
    std::deque<Image> rooms;
    while (const std::optional<Ticket> ticket = take(lane, idle_room(rooms, lane.backend())))
      compute(lane, *ticket, result);
  }

 private:
  struct Ticket {
    std::int64_t index;
    double read_ms;
  };

  /// A host backend reads a frame where it lies, so a room is in use until the next frame is done.
  const Image& idle_room(std::deque<Image>& rooms, Backend& backend) {
    const std::scoped_lock lock(holding_);
    const auto idle = std::ranges::find_if(
        rooms, [](const Image& room) { return room.owned().buffer.use_count() == 1; });
    if (idle != rooms.end()) return *idle;
    // With an owner of its own, since a pool counts as one.
    const Image memory = backend.allocate_host(plan_.input());
    return rooms.emplace_back(memory.shape(),
                              Buffer(memory.rows().data, [memory](std::byte* /*data*/) {}));
  }

  void let_go(Workspace& lane) {
    const std::scoped_lock lock(holding_);
    lane.set_frame({});
  }

  /// Reads the next frame, and puts it into the lane.
  std::optional<Ticket> take(Workspace& lane, const Image& frame) {
    const std::scoped_lock lock(reading_);
    // Whatever keeps it from being set back ends the stream.
    if (std::exchange(has_ended_, true) || has_failed_) return std::nullopt;
    throw_if_stopped(stop_);
    if (!ports_.read(frame)) return std::nullopt;
    const double read_ms = now_ms();
    const OwnedRows resident = lane.backend().upload(frame, plan_.input().bounds());
    // The next lane reads it too, on a stream of its own.
    lane.finish();
    lane.set_frame(resident, {{given_key(previous_name), last_.buffer ? last_ : resident}});
    last_ = resident;
    has_ended_ = false;
    return Ticket{taken_++, read_ms};
  }

  void compute(Workspace& lane, Ticket ticket, const Image& result) try {
    Timeline timeline = lane.render(plan_, Target::host(result.rows()), stop_);
    let_go(lane);
    std::unique_lock lock(writing_);
    turned_.wait(lock, [&] { return written_ == ticket.index || has_failed_; });
    if (has_failed_) return;
    ports_.write({ticket.index, result, std::move(timeline.findings), now_ms() - ticket.read_ms});
    ++written_;
    turned_.notify_all();
  } catch (...) {
    const std::scoped_lock lock(writing_);
    has_failed_ = true;
    turned_.notify_all();
    throw;
  }

  const Plan& plan_;
  const FramePorts& ports_;
  std::stop_token stop_;
  std::atomic<bool> has_failed_ = false;

  std::mutex holding_;  ///< Orders one lane's last read of a room before its owner's next write.

  std::mutex reading_;
  bool has_ended_ = false;
  std::int64_t taken_ = 0;
  OwnedRows last_;

  std::mutex writing_;
  std::condition_variable turned_;
  std::int64_t written_ = 0;
};

}  // namespace

FrameStream::FrameStream(const Processor& processor, std::size_t lanes) {
  lanes_.emplace_back(processor.open(), Workspace::Keep::packed_source);
  // One each to read, to compute and to write, and on a device one more to download.
  if (lanes == 0) lanes = kind() == BackendKind::cuda ? 4 : 3;
  while (lanes_.size() < lanes)
    lanes_.emplace_back(processor.open(), Workspace::Keep::packed_source);
  if (processor.budget == 0) return;
  for (Workspace& lane : lanes_) lane.backend().set_limit(processor.budget / lanes);
}

void FrameStream::run(const Plan& plan, const FramePorts& ports, const std::stop_token& stop) try {
  Relay relay(plan, ports, stop);
  threads_.run(lanes_.size(), [&](std::size_t lane) { relay.serve(lanes_[lane]); });
} catch (const OutOfMemory& error) {
  throw OutOfMemory(
      concat("a stream keeps ", lanes_.size(),
             " whole frames under way, and one does not fit its share: ", error.what()));
}

}  // namespace warplight
