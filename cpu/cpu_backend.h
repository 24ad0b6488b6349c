#pragma once

#include <map>
#include <memory>

#include "cpu/host_backend.h"

namespace warplight {

/// The honest baseline: OpenCV's vectorised functions and the fused program, on all cores.
class CpuBackend final : public HostBackend {
 public:
  [[nodiscard]] BackendKind kind() const override { return BackendKind::cpu; }

 private:
  std::optional<Finding> compute(const PassJob& job) override;

  std::map<std::string, std::shared_ptr<const void>> tables_;
};

/// How many threads `cpu` may use.
int cpu_threads();

/// Limits `cpu` to `threads` in the whole process, for as long as the result is kept.
[[nodiscard]] std::shared_ptr<void> limit_cpu_threads(int threads);

/// Whether `cpu` hands the pass to OpenCV only whole. A part is slower, and may differ by a level.
bool is_best_whole(const Pass& pass);

}  // namespace warplight
