#include "engine/run/threads.h"

#include <utility>

namespace warplight {

void Threads::run(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
  while (threads_.size() + 1 < count) {
    threads_.emplace_back([this, index = threads_.size() + 1, served = round_](
                              const std::stop_token& stop) { serve(stop, index, served); });
  }
  std::unique_lock lock(mutex_);
  work_ = &work;
  count_ = running_ = count;
  ++round_;
  lock.unlock();
  started_.notify_all();
  if (count > 0) call(0);
  lock.lock();
  finished_.wait(lock, [&] { return running_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Threads::serve(const std::stop_token& stop, std::size_t index, std::size_t served) {
  std::unique_lock lock(mutex_);
  while (started_.wait(lock, stop, [&] { return round_ != served && index < count_; })) {
    served = round_;
    lock.unlock();
    call(index);
    lock.lock();
  }
}

void Threads::call(std::size_t index) {
  std::exception_ptr failure;
  try {
    (*work_)(index);
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  if (!failure_) failure_ = std::move(failure);
  failure = nullptr;
  if (--running_ == 0) finished_.notify_one();
}

}  // namespace warplight
