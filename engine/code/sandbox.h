#pragma once

#include <mutex>

#include "core/error.h"
#include "engine/code/child_process.h"
#include "sandbox/messages.h"

namespace warplight {

/// The user's code has crashed or has run out of time, in the child process.
class CodeFailure : public Error {
 public:
  using Error::Error;
};

/// Runs the user's code in a child process. The child stays for the next trial, since its GPU takes
/// longer to start than a trial does, and is replaced when it dies. Threads may share it.
class Sandbox {
 public:
  /// The program that lies beside this one.
  static std::string usual_program();

  explicit Sandbox(std::vector<std::string> command = {usual_program()})
      : command_(std::move(command)) {}

  /// Each run of the code has so many `seconds`.
  int reach_of(const PixelTrial& trial, double seconds);
  Observation observe(const KernelTrial& trial, double seconds, const std::stop_token& stop);
  /// Lets the child end, and returns all that it printed.
  std::string close();

 private:
  template <class Answer, class Trial>
  Answer ask(Request request, const Trial& trial, double seconds, const std::stop_token& stop);
  [[noreturn]] void report_death(bool was_running);

  std::vector<std::string> command_;
  std::mutex mutex_;
  std::optional<ChildProcess> child_;
  std::string last_output_;
};

}  // namespace warplight
