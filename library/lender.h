#pragma once

#include <algorithm>
#include <list>
#include <mutex>

#include "core/on_exit.h"

namespace warplight {

/// Keeps things that serve one thread at a time, and lends each to whoever asks for its kind.
template <class Kind, class Thing>
class Lender {
 public:
  /// Runs `work(thing)` with an idle one, or else with what `make()` gives.
  template <class Make, class Work>
  auto use(const Kind& kind, Make make, Work work) {
    std::list<Entry> lent;
    {
      const std::scoped_lock lock(mutex_);
      const auto found = std::ranges::find(idle_, kind, &Entry::first);
      if (found != idle_.end()) lent.splice(lent.begin(), idle_, found);
    }
    if (lent.empty()) lent.emplace_back(kind, make());
    const OnExit giving_back([&] {
      const std::scoped_lock lock(mutex_);
      idle_.splice(idle_.begin(), lent);
      if (idle_.size() > most_idle) lent.splice(lent.begin(), idle_, std::prev(idle_.end()));
    });
    return work(*lent.front().second);
  }

 private:
  using Entry = std::pair<Kind, std::unique_ptr<Thing>>;
  /// PyTorch hands out this many streams in turn.
  static constexpr std::size_t most_idle = 32;

  std::mutex mutex_;
  std::list<Entry> idle_;
};

}  // namespace warplight
