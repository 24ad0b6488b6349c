#include "engine/run/streamer_pool.h"

#include "core/on_exit.h"

namespace warplight {
namespace {

/// A processor's part of its card's budget, and into how many streamers' shares it is cut.
struct Shares {
  std::size_t budget = 0;
  std::size_t count = 0;
};

Shares shares_of(const Processor& processor, std::size_t on_its_card, std::size_t users) {
  // A card is kept busy by a few, and a smaller share would cut a photograph into many pieces.
  constexpr std::size_t most_on_a_device = 4;
  constexpr std::size_t least = 64 * megabyte;
  Scheduler probe({processor});
  const std::size_t budget = probe.budget() / on_its_card;
  if (probe.budget() == no_limit) return {budget, users};
  return {budget, std::clamp<std::size_t>(budget / least, 1, std::min(users, most_on_a_device))};
}

}  // namespace

void StreamerPool::open(const std::vector<Processor>& processors, std::size_t users) {
  std::list<Slot> slots;
  if (users == 1) slots.emplace_back(processors, 0);
  std::map<std::size_t, Processor> working;
  for (std::size_t i = 0; i < processors.size(); ++i) working[i] = processors[i];
  std::vector<std::string> notices;
  std::vector<Shares> shares(processors.size());
  for (std::size_t i = processors.size(); users > 1 && i-- > 0;) {
    try {
      shares[i] =
          shares_of(processors[i],
                    std::ranges::count(processors, processors[i].card, &Processor::card), users);
    } catch (const Error& error) {
      if (working.size() == 1) throw;
      working.erase(i);
      notices.push_back(dropped_notice(processors[i], error));
    }
  }
  // By turns, so that the first files go to different devices.
  for (std::size_t rank = 0; rank < users; ++rank) {
    for (std::size_t i = 0; i < processors.size(); ++i) {
      if (rank >= shares[i].count) continue;
      Processor part = processors[i];
      part.budget = shares[i].budget / shares[i].count;
      part.most_threads = 1;
      slots.emplace_back(std::vector{part}, i);
    }
  }
  const std::scoped_lock lock(mutex_);
  working_ = std::move(working);
  notices_ = std::move(notices);
  alone_ = users == 1;
  idle_ = std::move(slots);
  changed_.notify_all();
}

void StreamerPool::close(const Error& error) {
  const std::scoped_lock lock(mutex_);
  closed_ = error;
  changed_.notify_all();
}

std::list<StreamerPool::Slot> StreamerPool::borrow() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || !idle_.empty(); });
  if (closed_) throw Error(*closed_);
  std::list<Slot> slot;
  slot.splice(slot.end(), idle_, idle_.begin());
  return slot;
}

void StreamerPool::give_back(std::list<Slot>& slot) {
  const std::scoped_lock lock(mutex_);
  for (std::string& line : slot.front().streamer.take_notices())
    notices_.push_back(std::move(line));
  if (working_.contains(slot.front().processor)) idle_.splice(idle_.end(), slot);
  changed_.notify_one();
}

void StreamerPool::drop(std::size_t processor, const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!working_.contains(processor)) return;
  if (alone_ || working_.size() == 1) {
    closed_ = error;
  } else {
    notices_.push_back(dropped_notice(working_.at(processor), error));
  }
  working_.erase(processor);
  idle_.remove_if([&](const Slot& slot) { return slot.processor == processor; });
  changed_.notify_all();
}

void StreamerPool::use(const std::function<void(Streamer&)>& work) {
  for (;;) {
    std::list<Slot> slot = borrow();
    const OnExit giving_back([&] { give_back(slot); });
    try {
      return work(slot.front().streamer);
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error& error) {
      if (error.blame() != Blame::backend) throw;
      drop(slot.front().processor, error);
    }
  }
}

std::vector<Processor> StreamerPool::working() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Processor> processors;
  processors.reserve(working_.size());
  for (const auto& [index, processor] : working_) processors.push_back(processor);
  return processors;
}

std::vector<std::string> StreamerPool::take_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

}  // namespace warplight
