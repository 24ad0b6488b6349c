#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "kernels/runtime/device.h"

namespace warplight {

/// Set where a GPU is known to be, so that a broken driver cannot pass as a skip.
inline bool gpu_required() { return std::getenv("WARPLIGHT_REQUIRE_GPU") != nullptr; }

}  // namespace warplight

#define SKIP_WITHOUT_GPU()                                                                \
  if (const auto cuda = ::warplight::cuda_status(); !cuda.usable()) {                     \
    if (::warplight::gpu_required()) FAIL() << "A GPU is required, but " << cuda.problem; \
    GTEST_SKIP() << "Skipped for want of a GPU: " << cuda.problem;                        \
  }
