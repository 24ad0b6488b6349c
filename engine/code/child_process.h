#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warplight {

/// A program that runs beside this one. It is killed with all its own children when this ends.
class ChildProcess {
 public:
  /// The first word is looked for on the PATH. Its standard input is a socket that leads here.
  explicit ChildProcess(const std::vector<std::string>& command,
                        const std::filesystem::path& folder = "/");
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  [[nodiscard]] int socket() const { return fileno(socket_.get()); }
  /// Ends its input, and waits. Returns what `waitpid` says, or nothing if it still runs after that
  /// long.
  std::optional<int> finish(double seconds);
  /// All that it has printed.
  [[nodiscard]] std::string output() const;

 private:
  using Descriptor = std::shared_ptr<FILE>;

  Descriptor socket_;
  Descriptor output_;
  pid_t id_ = 0;
};

}  // namespace warplight
