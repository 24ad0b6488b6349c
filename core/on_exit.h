#pragma once

#include <utility>

namespace warplight {

/// Runs its work when the scope ends, by whatever way.
template <class Work>
class OnExit {
 public:
  explicit OnExit(Work work) : work_(std::move(work)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { work_(); }

 private:
  Work work_;
};

}  // namespace warplight
