#pragma once

#include "core/error.h"
#include "render/gl_context.h"
#include "render/interop.h"
#include "tests/support/gpu.h"

namespace warplight {

/// For a fixture's SetUp.
inline void skip_without_interop() {
  SKIP_WITHOUT_GPU();
  std::string problem;
  try {
    GlContext context;
    context.make_current();
    problem = probe_interop().problem;
  } catch (const Error& error) {
    problem = error.what();
  }
  if (problem.empty()) return;
  if (gpu_required()) FAIL() << "CUDA-GL interop is required, but " << problem;
  GTEST_SKIP() << "Skipped for want of CUDA-GL interop: " << problem;
}

}  // namespace warplight
