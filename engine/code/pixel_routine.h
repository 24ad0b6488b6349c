#pragma once

#include "core/ops/border.h"
#include "engine/code/pixel_code.h"

namespace warplight {

/// A `code` step with its values.
class PixelRoutine final : public UserRoutine {
 public:
  PixelRoutine(std::shared_ptr<const PixelCode> code, const PixelSetting& setting, Border border,
               double seconds)
      : code_(std::move(code)), setting_(setting), border_(border), seconds_(seconds) {}

  void run_on_host(const PassJob& job, BackendKind backend) const override;
  [[nodiscard]] KernelCall call_for(const PassJob& job, Gpu gpu) const override;

 private:
  void run_tiles(const HostFunction& function, const PassJob& job, Rect region) const;

  std::shared_ptr<const PixelCode> code_;
  PixelSetting setting_;
  Border border_;
  double seconds_;  ///< What one tile may take on the host.
};

}  // namespace warplight
