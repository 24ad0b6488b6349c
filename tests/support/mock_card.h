#pragma once

#include <atomic>

#include "engine/run/scheduler.h"

namespace warplight {

/// A device that needs no GPU. Its lanes compute as `reference` does, but copy their inputs into
/// pools of their own and keep their limits, as `cuda` does.
class MockCard {
 public:
  /// The card must outlive whatever is given the processor.
  Processor processor(int number = 0, std::size_t budget = 0);

  /// Called before each pass, with the number of those before it. It may wait, or throw.
  std::function<void(int)> before_pass;
  /// Allocations fail past this, as they do when another program has taken the memory.
  std::size_t capacity = no_limit;

  /// Its lanes decode and encode JPEG as `cuda` does.
  bool has_codec = false;

  [[nodiscard]] int uploads() const { return uploads_; }
  [[nodiscard]] int passes() const { return passes_; }
  /// The most that all lanes have held at once.
  [[nodiscard]] std::size_t peak_bytes() const;

 private:
  class Lane;

  Buffer allocate(std::size_t bytes);

  std::atomic<int> passes_ = 0;
  std::atomic<int> uploads_ = 0;
  mutable std::mutex mutex_;
  std::size_t held_ = 0;
  std::size_t peak_ = 0;
};

/// A `before_pass` for a card that is lost after `passes` passes.
std::function<void(int)> failing_after(int passes);
Processor processor_that_does_not_open(int number);

}  // namespace warplight
