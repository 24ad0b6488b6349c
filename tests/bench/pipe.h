#pragma once

#include <cstdio>
#include <string>

#include "core/error.h"
#include "core/image/rows.h"

namespace warplight {

/// The output of a running command. Closing it early ends the command at its next write.
class Pipe {
 public:
  explicit Pipe(const std::string& command) : file_(popen(command.c_str(), "r")) {
    if (file_ == nullptr) throw Error("the peer's program cannot be started");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { pclose(file_); }

  /// Empty at the end.
  std::string line() {
    std::string text;
    for (int next = 0; (next = std::fgetc(file_)) != EOF && next != '\n';) {
      text += static_cast<char>(next);
    }
    return text;
  }
  bool fill(const Rows& rows) { return std::fread(rows.data, rows.bytes(), 1, file_) == 1; }

 private:
  std::FILE* file_;
};

}  // namespace warplight
