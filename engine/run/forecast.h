#pragma once

#include "core/plan/plan.h"
#include "engine/run/backends.h"
#include "kernels/runtime/device.h"

namespace warplight {

/// What `auto` expects of each processor for work that starts and ends in files. Asking a GPU
/// anything takes a third of its start-up, so it is asked its speed only where the choice depends
/// on it.
struct Forecast {
  int device = 0;
  double start_ms = 300;  ///< Of CUDA.
  std::function<double(int device)> instructions_per_ms = cuda_instructions_per_ms;

  double cpu_ms = 0;
  double transfer_ms = 0;
  double operations = 0;
  bool needs_gpu = false;  ///< The CPU would run other steps in place of the user's kernel.

  /// A GPU also takes over the decoding and the encoding of files that suit its codec.
  void add(const Plan& plan, bool decodes = false, bool encodes = false);
  /// Where the choice does not depend on the card, this is for the card that would suit it least.
  [[nodiscard]] double gpu_ms() const;
  [[nodiscard]] BackendKind sooner() const {
    return !needs_gpu && cpu_ms <= gpu_ms() ? BackendKind::cpu : BackendKind::cuda;
  }
  /// Completes "ran on cpu, because ...", or the same of `cuda`.
  [[nodiscard]] std::string reason() const;
};

}  // namespace warplight
