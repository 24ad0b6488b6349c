#pragma once

#include "core/error.h"
#include "kernels/user/user_gpu.h"

// Each result is cached, so a text is compiled once, whichever run first meets it.
namespace warplight {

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

/// The bytes of a shared library, from the `c++` on the PATH.
std::string compile_for_host(const std::string& source);

struct DeviceSource {
  /// NVRTC takes a tenth of a second, but knows no host code and no system header.
  enum class Compiler { nvrtc, nvcc };

  std::string text;
  Compiler compiler = Compiler::nvrtc;
  std::string entry = {};  ///< As in `blur<5>`. It is compiled even if nothing uses it.
  bool contracts = true;   ///< Whether a product and a sum may be rounded as one, as nvcc has it.
};

DeviceCode compile_for_device(const DeviceSource& source, int capability);

/// The symbols of its kernels.
std::vector<std::string> symbols_in(const DeviceCode& code);
std::string_view ptx_of(const DeviceCode& code, const std::string& symbol);
KernelBinary binary_of(const DeviceCode& code, const std::string& symbol);

}  // namespace warplight
