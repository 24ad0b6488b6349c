#pragma once

#include <condition_variable>
#include <list>

#include "engine/run/streamer.h"

namespace warplight {

/// Lends streamers to a batch's threads, so that each file goes to whichever device is free.
class StreamerPool {
 public:
  /// Starts the processors for `users` threads. One alone gets a streamer over all of them, with
  /// their whole budgets. Several get streamers of one lane each, since their files already
  /// overlap.
  void open(const std::vector<Processor>& processors, std::size_t users);
  /// Makes every `use`, waiting or still to come, throw that.
  void close(const Error& error);

  /// Waits for a streamer, and runs `work` with it. If its device fails, the device is dropped and
  /// `work` runs again on another. The last device's failure closes the pool.
  void use(const std::function<void(Streamer&)>& work);

  /// The processors that have not failed.
  [[nodiscard]] std::vector<Processor> working() const;
  /// A line for each that has, since the last call.
  std::vector<std::string> take_notices();

 private:
  struct Slot {
    Slot(const std::vector<Processor>& processors, std::size_t index)
        : streamer(processors), processor(index) {}

    Streamer streamer;
    std::size_t processor;
  };

  std::list<Slot> borrow();
  void give_back(std::list<Slot>& slot);
  void drop(std::size_t processor, const Error& error);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::size_t, Processor> working_;
  std::list<Slot> idle_;
  std::optional<Error> closed_;
  std::vector<std::string> notices_;
  bool alone_ = false;
};

}  // namespace warplight
