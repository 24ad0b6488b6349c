#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warplight {

/// Threads that each run one call at the same time, and are kept for the next: starting sixteen
/// takes a good part of the time that an image takes to cross the bus. Unlike a task pool's, they
/// may block, and may outnumber the cores.
class Threads {
 public:
  /// Calls `work(i)` for each i below `count`, the first on the calling thread. It waits for them
  /// all, and then throws the first exception that any threw.
  void run(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  void serve(const std::stop_token& stop, std::size_t index, std::size_t served);
  void call(std::size_t index);

  std::mutex mutex_;
  std::condition_variable_any started_;
  std::condition_variable finished_;
  const std::function<void(std::size_t)>* work_ = nullptr;
  std::size_t round_ = 0;
  std::size_t count_ = 0;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace warplight
