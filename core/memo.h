#pragma once

#include <exception>
#include <map>
#include <mutex>
#include <string>
#include <variant>

#include "core/error.h"

namespace warplight {

/// Remembers what slow work gave, or what it found wrong with the user's input. Threads may share
/// it, and then wait for the one that does the work.
template <class Value>
class Memo {
 public:
  template <class Make>
  Value get(const std::string& key, Make make) {
    constexpr std::size_t most_kept = 64;
    const std::scoped_lock lock(mutex_);
    if (!known_.contains(key)) {
      if (known_.size() == most_kept) known_.clear();
      try {
        known_.emplace(key, make());
      } catch (const Error& error) {
        if (error.blame() == Blame::backend) throw;
        known_.emplace(key, std::current_exception());
      }
    }
    if (const auto* error = std::get_if<std::exception_ptr>(&known_.at(key)))
      std::rethrow_exception(*error);
    return std::get<Value>(known_.at(key));
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::variant<Value, std::exception_ptr>> known_;
};

}  // namespace warplight
