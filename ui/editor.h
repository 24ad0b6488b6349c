#pragma once

#include <string>

#include "render/frame.h"

namespace warplight {

struct EditorOptions {
  std::string image;           ///< A path, `sample:WIDTHxHEIGHT`, or empty for the last one.
  std::optional<Chain> chain;  ///< Without one, the image's saved chain is restored.
  Processing processing;
  bool trusts_code = false;  ///< That of the chain which the window starts with.
};

/// Runs the window until it is closed, and returns the exit status. A missing display, backend or
/// image is an Error, thrown before the window opens.
int run_editor(const EditorOptions& options, char* program_name);

}  // namespace warplight
