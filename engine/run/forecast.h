#pragma once

#include "core/plan/plan.h"
#include "engine/run/backends.h"

namespace warplight {

/// What `auto` expects of each processor for work that starts and ends in files. It asks the GPU
/// nothing, since even that takes a third of its start-up.
struct Forecast {
  double cpu_ms = 0;
  double gpu_ms = 300;     ///< Starting CUDA, and then the work.
  bool needs_gpu = false;  ///< The CPU would run other steps in place of the user's kernel.

  /// A GPU also takes over the decoding and the encoding of files that suit its codec.
  void add(const Plan& plan, bool decodes = false, bool encodes = false);
  [[nodiscard]] BackendKind sooner() const {
    return cpu_ms <= gpu_ms && !needs_gpu ? BackendKind::cpu : BackendKind::cuda;
  }
  /// Completes "ran on cpu, because ...", or the same of `cuda`.
  [[nodiscard]] std::string reason() const;
};

}  // namespace warplight
