#pragma once

#include "cpu/host_backend.h"

namespace warplight {

/// The truth: every definition as it is written, a stage at a time, with no table, on one thread.
class ReferenceBackend final : public HostBackend {
 public:
  [[nodiscard]] BackendKind kind() const override { return BackendKind::reference; }

 private:
  std::optional<Finding> compute(const PassJob& job) override;
};

}  // namespace warplight
