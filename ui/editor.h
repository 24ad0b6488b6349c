#pragma once

#include <string>

#include "core/chain.h"
#include "core/plan.h"
#include "engine/backends.h"

namespace warplight {

struct EditorOptions {
  std::string image;  ///< A path, `sample:WIDTHxHEIGHT`, or empty for the built-in sample.
  Chain chain;
  BackendChoice backend;
  Fusion fusion = Fusion::on;
};

/// Runs the window until it is closed, and returns the exit status. A missing display, backend or
/// image is an Error, thrown before the window opens.
int run_editor(const EditorOptions& options, char* program_name);

}  // namespace warplight
