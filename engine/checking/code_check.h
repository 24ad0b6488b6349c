#pragma once

#include <stop_token>

#include "engine/checking/code_report.h"
#include "engine/files/step_files.h"

namespace warplight {

struct CheckOptions {
  std::vector<std::string> sweeps = {};  ///< As `variants_of` takes them.
  int device = 0;
  std::stop_token stop = {};
  std::function<void(const std::string& what)> progress = [](const std::string& /*what*/) {};
};

/// The index of the last step that is switched on and runs code.
std::optional<int> last_code_step(const Chain& chain);

/// Checks the code of one step on the picture that the chain gives it, and times what passes.
/// Without a GPU it only compiles. An Error if not even one candidate can be compiled and launched.
CodeReport check_code(const Image& source, const Chain& chain, int step, StepFiles& files,
                      const CheckOptions& options);

/// Empty where it is not installed.
std::string sanitizer_program();

struct SanitizerReport {
  bool is_clean = true;
  std::string text;
};

/// What compute-sanitizer's memcheck and racecheck say of a `kernel` step, at an awkward size.
SanitizerReport sanitize(const Image& source, const Chain& chain, int step, StepFiles& files,
                         const CheckOptions& options);

}  // namespace warplight
