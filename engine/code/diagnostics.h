#pragma once

#include <memory>
#include <vector>

#include "core/error.h"

namespace warplight {

/// What the host's compiler is told that the source is called.
constexpr std::string_view host_file = "code.cpp";

struct Diagnostic {
  std::string file;  ///< A `CodeSource::Part`'s name.
  int line = 0;
  std::string message;
};

/// Its message has the first few errors.
class CompileError : public Error {
 public:
  /// From what a compiler printed.
  explicit CompileError(const std::string& log);

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }

 private:
  explicit CompileError(const std::vector<Diagnostic>& diagnostics);

  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

}  // namespace warplight
