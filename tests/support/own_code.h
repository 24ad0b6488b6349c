#pragma once

#include <gtest/gtest.h>

#include "core/chain/chain_text.h"
#include "engine/files/step_files.h"
#include "kernels/runtime/device.h"
#include "support/checkout.h"
#include "support/scratch_folder.h"

// What the tests of the user's own code share.
namespace warplight {

/// While it lives, nothing is trusted or cached but what the test itself has made so.
class FreshHome {
 public:
  FreshHome() {
    for (const char* variable : {"XDG_DATA_HOME", "XDG_CACHE_HOME"})
      setenv(variable, (folder_ / "").c_str(), 1);
  }

  [[nodiscard]] const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

/// Loaded as if the user had typed it.
inline Chain typed(std::string_view chain) {
  return StepFiles(Trust::typed).load(parse_chain(chain));
}

/// A file of examples/kernels, in quotes.
inline std::string example(std::string_view name) {
  return concat('"', in_checkout("examples/kernels/"), name, '"');
}

/// A pixel function that makes a file as soon as it is loaded.
inline std::string code_that_makes(const std::string& path) {
  return concat("return p; }}} extern \"C\" int creat(const char*, unsigned); int made = creat(\"",
                path, "\", 0600); namespace user { void rest() {{");
}

}  // namespace warplight

#define SKIP_WITHOUT_NVRTC() \
  if (::warplight::cuda_build().empty()) GTEST_SKIP() << "Skipped, because this build has no CUDA"
