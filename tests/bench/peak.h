#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace warplight {

/// The most that a gauge shows, read every few milliseconds for as long as this lives.
class Peak {
 public:
  explicit Peak(const std::function<std::size_t()>& gauge)
      : reader_([this, gauge](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            most_ = std::max(most_.load(), gauge());
            std::this_thread::sleep_for(std::chrono::milliseconds(3));
          }
        }) {}

  [[nodiscard]] std::size_t so_far() const { return most_; }

 private:
  std::atomic<std::size_t> most_ = 0;
  std::jthread reader_;
};

}  // namespace warplight
