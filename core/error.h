#pragma once

#include <exception>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace warplight {

/// Who is at fault, which decides the exit status.
enum class Blame { input, backend };

/// Every failure that a user can meet. The message is one line, ready to show.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, Blame blame = Blame::input)
      : std::runtime_error(message), blame_(blame) {}
  Error(const std::string& message, int step, Blame blame = Blame::input)
      : std::runtime_error(message), blame_(blame), step_(step) {}

  [[nodiscard]] Blame blame() const { return blame_; }
  /// The index in the chain of the step that caused it, if one did.
  [[nodiscard]] std::optional<int> step() const { return step_; }

 private:
  Blame blame_ = Blame::input;
  std::optional<int> step_;
};

/// A device's memory, or the budget for it, is spent. Smaller pieces of the work may still fit.
class OutOfMemory : public Error {
 public:
  explicit OutOfMemory(const std::string& message) : Error(message, Blame::backend) {}
};

/// Unwinds work that its owner has asked to stop. It is no failure and is never shown.
struct Cancelled : std::exception {};

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled{};
}

}  // namespace warplight
